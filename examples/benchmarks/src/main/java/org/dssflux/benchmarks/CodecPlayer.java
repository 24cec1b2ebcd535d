package org.dssflux.benchmarks;

import static org.dssflux.codec.buffer.DssTypes.DOUBLE_ARRAY;
import static org.dssflux.codec.buffer.DssTypes.INT32;
import static org.dssflux.codec.buffer.DssTypes.INT32_ARRAY;
import static org.dssflux.codec.buffer.DssTypes.NAME;
import static org.dssflux.codec.buffer.DssTypes.NODE_STAT;
import static org.dssflux.codec.buffer.DssTypes.PSTAT;
import static org.dssflux.codec.buffer.DssTypes.STRING;
import static org.dssflux.codec.buffer.DssTypes.UINT8;
import static org.dssflux.codec.buffer.DssTypes.VALUE;

import java.io.IOException;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.dssflux.benchmarks.CodecInputs.Control;
import org.dssflux.benchmarks.Contender.Score;
import org.dssflux.codec.buffer.DssReader;
import org.dssflux.codec.buffer.DssWriter;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.codec.buffer.Reals;

/** Packs and unpacks one of the C benchmark's workloads. */
final class CodecPlayer<T> {

    /** The bytes are compared with those of C. */
    private final DssWriter writer = new DssWriter(Mode.PLAIN, Reals.SIX_DECIMALS);

    private final T input;
    private final BiConsumer<DssWriter, T> pack;
    private final Function<DssReader, T> unpack;
    private final byte[] packed;
    private T unpacked;

    private CodecPlayer(T input, BiConsumer<DssWriter, T> pack, Function<DssReader, T> unpack) {
        this.input = input;
        this.pack = pack;
        this.unpack = unpack;
        pack.accept(writer, input);
        this.packed = writer.unload().bytes().toArray();
        this.unpacked = unpack.apply(new DssReader(packed, Mode.PLAIN));
    }

    public static void main(String[] arguments) throws IOException {
        int[] ints = new int[65_536];
        double[] doubles = new double[4096];
        CodecPlayer<?> player = switch (arguments[0]) {
            case "pstat" ->
                new CodecPlayer<>(CodecInputs.pstat(), (out, value) -> out.write(PSTAT, value), in -> in.read(PSTAT));
            case "node_stat" ->
                new CodecPlayer<>(
                        CodecInputs.nodeStat(), (out, value) -> out.write(NODE_STAT, value), in -> in.read(NODE_STAT));
            case "values" ->
                new CodecPlayer<>(
                        CodecInputs.values(),
                        (out, list) -> out.write(VALUE.list(), list),
                        in -> in.read(VALUE.list()));
            case "strings" ->
                new CodecPlayer<>(
                        CodecInputs.strings(),
                        (out, list) -> out.write(STRING.list(), list),
                        in -> in.read(STRING.list()));
            case "int32" ->
                new CodecPlayer<>(CodecInputs.ints(), (out, array) -> out.write(INT32_ARRAY, array), in -> {
                    in.readInto(INT32_ARRAY, ints);
                    return ints;
                });
            case "double" ->
                new CodecPlayer<>(CodecInputs.doubles(), (out, array) -> out.write(DOUBLE_ARRAY, array), in -> {
                    in.readInto(DOUBLE_ARRAY, doubles);
                    return doubles;
                });
            default ->
                new CodecPlayer<>(
                        CodecInputs.control(),
                        (out, control) -> out.write(UINT8, control.command())
                                .write(NAME, control.name())
                                .write(INT32, control.number())
                                .write(STRING, control.text()),
                        in -> new Control(in.read(UINT8), in.read(NAME), in.read(INT32), in.read(STRING)));
        };
        Rounds.serve(player::play);
    }

    private Score play(String workload) {
        double nanos;
        if (workload.endsWith(".pack")) {
            nanos = Rounds.nanosPerCall(() -> pack.accept(writer.clear(), input));
        } else {
            nanos = Rounds.nanosPerCall(() -> unpacked = unpack.apply(new DssReader(packed, Mode.PLAIN)));
            pack.accept(writer.clear(), unpacked);
        }
        return new Score(nanos, Rounds.crc(writer.unload().bytes().asByteBuffer()));
    }
}
