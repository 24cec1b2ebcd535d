package org.dssflux.quickstart;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.dssflux.fixtures.Resources;
import org.junit.jupiter.api.Test;

/** A simple name in a stack trace, a comment or a search should lead to one file. */
class ClassNamesTest {
    @Test
    void noTwoTopLevelClassesShareASimpleName() throws IOException {
        List<Path> sources = new ArrayList<>();
        for (Path module : modules()) {
            try (Stream<Path> files = Files.walk(module.resolve("src/main/java"))) {
                files.filter(file -> name(file).matches("\\w+\\.java")).forEach(sources::add);
            }
        }
        Map<String, List<Path>> byName = sources.stream().collect(groupingBy(ClassNamesTest::name));

        assertThat(byName).containsKeys("DssWriter.java", "OobServer.java", "Registry.java", "Dss.java");
        assertThat(byName.values().stream().filter(files -> files.size() > 1)).isEmpty();
    }

    private static List<Path> modules() throws IOException {
        List<Path> modules = new ArrayList<>(List.of(Resources.projectFile("codec")));
        for (String group : List.of("transport", "examples")) {
            try (Stream<Path> folders = Files.list(Resources.projectFile(group))) {
                folders.filter(folder -> Files.isDirectory(folder.resolve("src/main/java")))
                        .forEach(modules::add);
            }
        }
        return modules;
    }

    private static String name(Path file) {
        return file.getFileName().toString();
    }
}
