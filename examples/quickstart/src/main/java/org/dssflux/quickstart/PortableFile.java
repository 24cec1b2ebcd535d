package org.dssflux.quickstart;

import static org.dssflux.codec.datatype.External32.DATAREP;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.dssflux.codec.datatype.Convertor;
import org.dssflux.codec.datatype.Datatype;
import org.dssflux.codec.datatype.Datatypes;
import org.dssflux.codec.datatype.External32;
import org.dssflux.codec.datatype.Memory;
import org.dssflux.codec.datatype.Predefined;

/** Writes one column of a matrix to a file that any MPI can read, then reads the end of it back. */
public final class PortableFile {
    private PortableFile() {}

    /** Takes the file to write. */
    public static void main(String[] arguments) throws IOException {
        Path file = Path.of(arguments.length > 0 ? arguments[0] : "column.e32");

        double[] matrix = {11, 12, 13, 21, 22, 23, 31, 32, 33};
        Datatype column = Datatypes.vector(3, 1, 3, Predefined.DOUBLE).commit();
        Memory fromSecondColumn = Memory.of(matrix).withOrigin(Double.BYTES);
        byte[] packed = new byte[(int) External32.size(DATAREP, 1, column)];
        External32.pack(DATAREP, fromSecondColumn, 1, column, Memory.of(packed), packed.length, 0);
        Files.write(file, packed);

        byte[] stream = Files.readAllBytes(file);
        double[] values = new double[3];
        Convertor convertor = Convertor.unpacking(Memory.of(values), 3, Predefined.DOUBLE);
        convertor.seek(8); // Skips the first value.
        convertor.step(ByteBuffer.wrap(stream, 8, 5)); // Stops inside the second.
        convertor.step(ByteBuffer.wrap(stream, 13, 11));
        System.out.println(Arrays.toString(values)); // [0.0, 22.0, 32.0]
    }
}
