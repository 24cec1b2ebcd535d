package org.dssflux.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import org.dssflux.fixtures.Child;
import org.dssflux.fixtures.Resources;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The script {@code examples/dss}, in a checkout of its own, with stand-ins for Maven and the JVM. */
class LauncherTest {
    @TempDir
    Path directory;

    @Test
    void buildsOnlyWhenStaleAndRunsThroughLinksFromAPathWithSpaces() throws IOException {
        Path checkout = directory.toRealPath().resolve("my checkout");
        script(checkout.resolve("examples/dss"), Files.readString(Resources.projectFile("examples/dss")));
        Files.createFile(checkout.resolve("pom.xml"));
        Path librarySource = Files.createDirectories(checkout.resolve("transport/core/src/main"));
        Path bin = directory.resolve("my jdk/bin");
        script(bin.resolve("java"), "#!/bin/sh\nprintf '%s\\n' \"$@\"\n");
        script(bin.resolve("mvn"), "#!/bin/sh\necho built\nmkdir -p examples/cli/target\n");
        Files.createSymbolicLink(bin.resolve("relative"), Path.of("../../my checkout/examples/dss"));
        Path link = Files.createSymbolicLink(directory.resolve("dss"), bin.resolve("relative"));
        String jar = checkout.resolve("examples/cli/target/dss.jar").toString();

        ProcessBuilder launch = new ProcessBuilder(link.toString(), "two words", "*").directory(bin.toFile());
        launch.environment().put("JAVA_HOME", bin.resolveSibling("").toString());
        launch.environment().put("JAVA_OPTS", "-Xmx1g *");
        launch.environment().put("PATH", bin + ":" + System.getenv("PATH"));

        for (List<String> notes : List.of(List.of("dss: building " + jar, "built"), List.<String>of())) {
            try (Child run = Child.start(launch)) {
                assertThat(run.awaitSuccess())
                        .endsWith("-Xmx1g", "*", "-jar", jar, "two words", "*")
                        .doesNotContain("built");
                assertThat(run.err()).isEqualTo(notes);
            }
        }

        Files.setLastModifiedTime(librarySource, FileTime.from(Instant.now().plusSeconds(60)));
        try (Child run = Child.start(launch)) {
            run.awaitSuccess();
            assertThat(run.err()).contains("built");
        }
    }

    private static void script(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        Files.setPosixFilePermissions(Files.writeString(file, text), PosixFilePermissions.fromString("rwx------"));
    }
}
