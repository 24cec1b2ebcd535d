package org.dssflux.quickstart;

import java.io.File;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.dssflux.fixtures.Resources;

/** The libraries' module descriptors. Tests run on the class path, where nothing enforces them. */
final class Libraries {
    private Libraries() {}

    static List<ModuleDescriptor> descriptors() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(Path::of)
                .filter(entry -> entry.startsWith(Resources.projectFile("codec"))
                        || entry.startsWith(Resources.projectFile("transport")))
                .flatMap(entry -> ModuleFinder.of(entry).findAll().stream())
                .map(ModuleReference::descriptor)
                .toList();
    }
}
