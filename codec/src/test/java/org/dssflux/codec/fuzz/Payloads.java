package org.dssflux.codec.fuzz;

import static org.dssflux.codec.Streams.TAG;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dssflux.codec.Samples;
import org.dssflux.codec.Streams;
import org.dssflux.codec.Vector;
import org.dssflux.codec.buffer.ArrayType;
import org.dssflux.codec.buffer.DssCodec;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.buffer.DssReader;
import org.dssflux.codec.buffer.DssType;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.buffer.DssWriter;
import org.dssflux.codec.buffer.Item;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.codec.buffer.Reals;
import org.dssflux.codec.buffer.TypeRegistry;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.ProcessName;

/** Fuzzes one mode. An input is a byte that chooses the codec, a byte for the size of the pieces, and a payload. */
final class Payloads {
    private static final DssCodec<Samples.Report> EXTENSIBLE = Samples.REPORT.extensible();
    private static final DssCodec<Samples.Report> REPORT_TYPE = Samples.REPORT.asType(170, "report");
    private static final List<DssCodec<?>> CODECS = codecs();

    private Payloads() {}

    private static List<DssCodec<?>> codecs() {
        List<DssCodec<?>> codecs = new ArrayList<>();
        codecs.add(Item.codec(TypeRegistry.builtIn().with(Samples.JOB, Samples.TREE)));
        for (DssType<?> type : TypeRegistry.builtIn().types()) {
            codecs.addAll(List.of(type, type.list()));
        }
        codecs.addAll(List.of(Samples.REPORT, EXTENSIBLE, REPORT_TYPE, Samples.JOB, Samples.TREE));
        codecs.addAll(List.of(Samples.PROBE.repeated(), DssTypes.STRING.list().list()));
        codecs.addAll(List.of(DssTypes.INT16_ARRAY, DssTypes.FLOAT_ARRAY, DssTypes.DOUBLE_ARRAY));
        codecs.add(DssTypes.DOUBLE_ARRAY.map(
                array -> Arrays.stream(array).boxed().toList(),
                list -> list.stream().mapToDouble(Double::doubleValue).toArray()));
        return codecs;
    }

    static Stream<byte[]> seeds(Mode mode) {
        Stream<byte[]> vectors = Vector.packedByOpenMpi().stream()
                .filter(vector -> vector.mode() == mode
                        && vector.bytes().size() < 1000
                        && !vector.packed().isEmpty())
                .flatMap(vector -> {
                    int index = CODECS.indexOf(vector.packed().get(0).type());
                    return IntStream.of(index, index + 1)
                            .mapToObj(codec -> input(codec, vector.bytes().toArray()));
                });
        return Stream.concat(
                vectors,
                Stream.of(
                        seed(mode, Samples.REPORT, Samples.FULL_REPORT),
                        seed(mode, EXTENSIBLE, Samples.FULL_REPORT),
                        seed(mode, REPORT_TYPE, Samples.FULL_REPORT),
                        seed(mode, Samples.JOB, new Samples.Job(1, true, List.of(new ProcessName(1, 2)))),
                        seed(mode, Samples.TREE, Samples.chain(32))));
    }

    private static <T> byte[] seed(Mode mode, DssCodec<T> codec, T value) {
        return input(
                CODECS.indexOf(codec),
                new DssWriter(mode).write(codec, value).unload().bytes().toArray());
    }

    private static byte[] input(int codec, byte[] payload) {
        return Streams.join(new byte[] {(byte) codec, 2}, payload);
    }

    static void check(byte[] input, Mode mode) {
        if (input.length < 2) {
            return;
        }
        DssCodec<?> codec = CODECS.get((input[0] & 0xFF) % CODECS.size());
        int pieceSize = 1 + (input[1] & 0x3F);
        byte[] payload = Arrays.copyOfRange(input, 2, input.length);
        Topic<?> topic = Topic.of(TAG, codec).withMode(mode);

        byte[] frame = ByteBuffer.allocate(4 + payload.length)
                .putInt(payload.length)
                .put(payload)
                .array();
        Outcome.requireSameWhenCut(frame, pieceSize, topic, Streams.LENGTH);
        Outcome.requireSameWhenCut(
                payload, pieceSize, topic, input[1] < 0 ? Streams.BARE.withMaxFrameBytes(100) : Streams.BARE);
        if (codec instanceof ArrayType) {
            Outcome.requireSameWhenCut(frame, pieceSize, topic.withSlices(), Streams.LENGTH);
            Outcome.requireSameWhenCut(payload, pieceSize, topic.withSlices(), Streams.BARE);
        }
        checkReader(codec, payload, mode);
    }

    /** A read is all or nothing, and what was read can be written and read again. */
    private static <T> void checkReader(DssCodec<T> codec, byte[] payload, Mode mode) {
        DssReader reader = new DssReader(payload, mode);
        T value;
        try {
            value = reader.read(codec);
        } catch (DssFormatException fault) {
            if (reader.offset() != 0) {
                throw new AssertionError("a failed read moved the position", fault);
            }
            return;
        }
        T again = new DssWriter(mode, Reals.EXACT)
                .write(codec, value)
                .unload()
                .reader()
                .read(codec);
        if (!Objects.deepEquals(value, again)) {
            throw new AssertionError(codec + " read " + value + ", which came back as " + again);
        }
    }
}
