package org.dssflux.quickstart;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.dssflux.fixtures.Child;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PortableFileTest {
    @Test
    void writesTheSecondColumnBigEndian(@TempDir Path directory) throws IOException {
        Path file = directory.resolve("column.e32");

        try (Child program = Child.java(List.of(), PortableFile.class, file.toString())) {
            assertThat(program.awaitSuccess()).containsExactly("[0.0, 22.0, 32.0]");
        }

        ByteBuffer column = ByteBuffer.allocate(24).putDouble(12).putDouble(22).putDouble(32);
        assertThat(Files.readAllBytes(file)).isEqualTo(column.array());
    }
}
