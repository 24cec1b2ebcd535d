package org.dssflux.codec.buffer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.dssflux.codec.Vector;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class VectorsTest {
    @ParameterizedTest
    @MethodSource("org.dssflux.codec.Vector#packedByOpenMpi")
    void packsAndUnpacksAsOpenMpiDoes(Vector vector) {
        assertThat(pack(vector, vector.packed())).isEqualTo(vector.bytes().toHex());

        List<Item<?>> unpacked = reader(vector).read(vector.codec());
        assertThat(unpacked).isEqualTo(vector.unpacked());
        // Equality misses the sign of a NaN; the bytes do not.
        assertThat(pack(vector, unpacked)).isEqualTo(vector.bytes().toHex());

        if (vector.mode() == Mode.DESCRIBED) {
            assertThat(reader(vector).read(Item.codec(TypeRegistry.builtIn()))).isEqualTo(vector.unpacked());
        }
    }

    @ParameterizedTest
    @MethodSource("org.dssflux.codec.Vector#foreign")
    void readsOtherPeersOrRefusesWhatCGetsWrong(Vector vector) {
        if (vector.mayBeRefused()) {
            assertThatThrownBy(() -> reader(vector).read(vector.codec()))
                    .isInstanceOfSatisfying(
                            DssFormatException.class,
                            fault -> assertThat(fault.reason()).isEqualTo(DssFormatException.Reason.INVALID));
        } else {
            assertThat(reader(vector).read(vector.codec())).isEqualTo(vector.unpacked());
        }
    }

    private static String pack(Vector vector, List<Item<?>> items) {
        return new DssWriter(vector.mode(), Reals.SIX_DECIMALS)
                .write(vector.codec(), items)
                .unload()
                .bytes()
                .toHex();
    }

    private static DssReader reader(Vector vector) {
        return new DssReader(vector.bytes().toArray(), vector.mode());
    }
}
