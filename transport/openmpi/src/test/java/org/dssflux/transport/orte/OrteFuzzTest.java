package org.dssflux.transport.orte;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.buffer.DssReader;
import org.dssflux.codec.buffer.DssType;
import org.dssflux.codec.buffer.DssWriter;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.codec.buffer.Reals;
import org.dssflux.codec.value.Bytes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.provider.MethodSource;

/** Any bytes are a record or a format error, and a record that was read can be written and read again. */
@Tag("fuzz")
class OrteFuzzTest {
    private static final List<DssType<?>> TYPES = List.of(
            OrteTypes.JOB,
            OrteTypes.APP,
            OrteTypes.MAP,
            OrteTypes.NODE,
            OrteTypes.PROC,
            OrteTypes.ATTR,
            OrteTypes.SIGNATURE);

    static Stream<byte[]> seeds() {
        Job job = OrteTypesTest.JOB;
        Node node = new Node("node0", 4, 4, (byte) 3, job.attributes());
        return Arrays.stream(Mode.values())
                .flatMap(mode -> Stream.of(
                        pack(OrteTypes.JOB, job, mode),
                        pack(OrteTypes.NODE, node, mode),
                        pack(OrteTypes.SIGNATURE, List.of(job.procs().get(0).name()), mode)))
                .map(Bytes::toArray);
    }

    @MethodSource("seeds")
    @FuzzTest
    void records(byte[] input) {
        TYPES.forEach(type -> check(type, input, Mode.of(Bytes.copyOf(input))));
    }

    private static <T> void check(DssType<T> type, byte[] input, Mode mode) {
        T value;
        try {
            value = new DssReader(input, mode).read(type);
        } catch (DssFormatException refused) {
            // A custom type's reader is wrapped, so a bug in it would pass for bad bytes.
            assertThat(refused.getCause())
                    .satisfiesAnyOf(
                            cause -> assertThat(cause).isNull(),
                            cause -> assertThat(cause).isInstanceOf(IllegalArgumentException.class));
            return;
        }
        Bytes written = pack(type, value, mode);
        assertThat(pack(type, new DssReader(written.toArray(), mode).read(type), mode))
                .isEqualTo(written);
    }

    private static <T> Bytes pack(DssType<T> type, T value, Mode mode) {
        return new DssWriter(mode, Reals.EXACT).write(type, value).unload().bytes();
    }
}
