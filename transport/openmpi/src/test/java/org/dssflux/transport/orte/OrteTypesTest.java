package org.dssflux.transport.orte;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.buffer.DssReader;
import org.dssflux.codec.buffer.DssType;
import org.dssflux.codec.buffer.DssWriter;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.EnvVar;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.codec.value.Nothing;
import org.dssflux.codec.value.ProcessName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class OrteTypesTest {
    private static final Attribute SETTING = new Attribute(251, 39, new EnvVar("TOKEN", "hunter2", ':'));
    private static final Proc PROC = new Proc(new ProcessName(65537, 0), 1, 0, 0, 4, 0, 0, List.of());

    static final Job JOB = new Job(
            65537,
            0x820,
            List.of(
                    new Attribute(253, 2, true),
                    SETTING,
                    new Attribute(1, 20, Bytes.fromHex("cafe")),
                    new Attribute(2, 28, Nothing.NOTHING),
                    new Attribute(3, 31, 7L),
                    new Attribute(4, 3, null)),
            List.of(KeyValue.of("pmix.env", "hunter2")),
            List.of("ompi"),
            List.of(
                    new App(0, "/bin/a", 1, 0, List.of("a", "b"), List.of("TOKEN=hunter2"), "/", List.of(SETTING)),
                    new App(1, null, 0, 0, List.of(), List.of(), null, List.of())),
            1,
            0,
            List.of(PROC),
            0,
            2,
            Optional.of(new JobMap(null, "rank_file", 1, 2, 3, null, (short) 0, false, 1)),
            -1,
            14);

    @ParameterizedTest
    @EnumSource
    void aJobReadsBackAndEveryTruncationIsRefused(Mode mode) {
        byte[] bytes =
                new DssWriter(mode).write(OrteTypes.JOB, JOB).unload().bytes().toArray();

        assertThat(new DssReader(bytes, mode).read(OrteTypes.JOB)).isEqualTo(JOB);
        for (int length = 0; length < bytes.length; length++) {
            DssReader cut = new DssReader(Arrays.copyOf(bytes, length), mode);
            assertThatThrownBy(() -> cut.read(OrteTypes.JOB)).isInstanceOf(DssFormatException.class);
        }
    }

    @Test
    void describedValuesHaveTheTagsOfC() {
        assertThat(described(OrteTypes.CMD, 1)).isEqualTo("0900000001" + "730c01");
        assertThat(described(OrteTypes.ATTR, new Attribute(1, 20, Bytes.fromHex("cafe"))))
                .isEqualTo("0900000001" + "75" + "0d0001" + "150c14" + "00000002cafe");
    }

    @Test
    void aHugeCountIsRefusedWithoutBeingAllocated() {
        byte[] node = Bytes.fromHex("00000001" + "000000026100" + "00000000" + "00" + "03" + "7fffffff")
                .toArray();

        assertThatThrownBy(() -> new DssReader(node, Mode.PLAIN).read(OrteTypes.NODE))
                .isInstanceOf(DssFormatException.class)
                .hasMessageContaining("offset 20");
    }

    @Test
    void theEnvironmentIsNeverShown() {
        assertThat(List.of(JOB, JOB.apps(), JOB.attributes(), OrteTypes.JOB.print("", JOB))
                        .toString())
                .contains("a b")
                .doesNotContain("hunter2");
    }

    @Test
    void anAttributeRefusesAValueOfAnotherType() {
        assertThatIllegalArgumentException().isThrownBy(() -> new Attribute(1, 9, "text"));
        assertThatIllegalArgumentException().isThrownBy(() -> new Attribute(1, 110, JOB));
    }

    private static <T> String described(DssType<T> type, T value) {
        return new DssWriter(Mode.DESCRIBED).write(type, value).unload().bytes().toHex();
    }
}
