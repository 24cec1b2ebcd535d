import japicmp.cmp.JApiCmpArchive;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** All library jars of one tree, as one set. It does not matter which jar holds a class. */
record Libraries(List<Path> jars, List<String> classpath, List<ModuleDescriptor> modules) {
    static Libraries of(Path tree) throws IOException {
        Path folder = tree.resolve("jars");
        try (Stream<Path> files = Files.list(folder)) {
            List<Path> jars = files.toList();
            List<String> classpath = Stream.concat(
                            jars.stream().map(Path::toString), Files.readAllLines(tree.resolve("classpath")).stream())
                    .filter(entry -> !entry.isEmpty())
                    .distinct()
                    .toList();
            List<ModuleDescriptor> modules = ModuleFinder.of(folder).findAll().stream()
                    .map(ModuleReference::descriptor)
                    .toList();
            return new Libraries(jars, classpath, modules);
        }
    }

    List<JApiCmpArchive> archives() {
        return jars.stream().map(jar -> new JApiCmpArchive(jar.toFile(), "0")).toList();
    }

    Set<String> moduleNames() {
        return modules.stream().map(ModuleDescriptor::name).collect(Collectors.toSet());
    }

    /** Returns the packages that any user may import. */
    Set<String> exports() {
        return modules.stream()
                .flatMap(module -> module.isAutomatic()
                        ? module.packages().stream()
                        : module.exports().stream()
                                .filter(export -> !export.isQualified())
                                .map(ModuleDescriptor.Exports::source))
                .collect(Collectors.toSet());
    }
}
