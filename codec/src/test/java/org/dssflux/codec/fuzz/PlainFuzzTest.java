package org.dssflux.codec.fuzz;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.util.stream.Stream;
import org.dssflux.codec.buffer.Mode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("fuzz")
class PlainFuzzTest {
    static Stream<byte[]> seeds() {
        return Payloads.seeds(Mode.PLAIN);
    }

    @MethodSource("seeds")
    @FuzzTest
    void payload(byte[] input) {
        Payloads.check(input, Mode.PLAIN);
    }
}
