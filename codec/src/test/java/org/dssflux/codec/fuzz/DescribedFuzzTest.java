package org.dssflux.codec.fuzz;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.util.stream.Stream;
import org.dssflux.codec.buffer.Mode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("fuzz")
class DescribedFuzzTest {
    static Stream<byte[]> seeds() {
        return Payloads.seeds(Mode.DESCRIBED);
    }

    @MethodSource("seeds")
    @FuzzTest
    void payload(byte[] input) {
        Payloads.check(input, Mode.DESCRIBED);
    }
}
