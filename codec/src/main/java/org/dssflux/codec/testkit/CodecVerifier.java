package org.dssflux.codec.testkit;

import com.google.errorprone.annotations.CheckReturnValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import org.dssflux.codec.buffer.DssCodec;
import org.dssflux.codec.buffer.MessageCodec;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.codec.buffer.Reals;
import org.dssflux.codec.value.Bytes;

/**
 * Checks a codec on samples. Immutable.
 *
 * <pre>{@code
 * CodecVerifier.of(Trade.class).withSamples(first, second).verify();
 * }</pre>
 *
 * <p>In both modes, each sample must come back equal from a buffer, and from the operators with a demand of one:
 * split at every byte and fed one byte at a time, in a frame and bare. Its frame must fail when truncated at any
 * byte. Then all samples run as one stream, through the cancel and leak checks of {@link OperatorVerifier}. Of a
 * sample above 4 KiB, 4,096 evenly spread bytes are tried. A codec that has the compact encoding goes through the same in that.
 *
 * @param <T> the codec's values
 */
@CheckReturnValue
public final class CodecVerifier<T> {
    private static final BiPredicate<Object, Object> DEEP_EQUALS = Objects::deepEquals;

    private record Golden<T>(T sample, Mode mode, Bytes payload) {}

    /** Checks one sample against another version of the codec. */
    private interface Version<T> {
        void verify(SampleChecks<T> ours, T sample);
    }

    private final DssCodec<T> codec;
    private final List<T> samples = new ArrayList<>();
    private final List<Golden<T>> goldens = new ArrayList<>();
    private final List<Version<T>> versions = new ArrayList<>();
    private List<Mode> modes = List.of(Mode.values());
    private Reals reals = Reals.EXACT;
    private BiPredicate<? super T, ? super T> equality = DEEP_EQUALS;

    private CodecVerifier(DssCodec<T> codec) {
        this.codec = codec;
    }

    /** Starts with a codec and no samples. */
    public static <T> CodecVerifier<T> of(DssCodec<T> codec) {
        return new CodecVerifier<>(Objects.requireNonNull(codec, "codec"));
    }

    /** Starts with the codec that is derived from a class, and no samples. */
    public static <T> CodecVerifier<T> of(Class<T> type) {
        return of(MessageCodec.of(type));
    }

    /** Adds samples, none of them null. */
    @SafeVarargs
    public final CodecVerifier<T> withSamples(T... samples) {
        CodecVerifier<T> copy = with(unchanged -> {});
        for (T sample : samples) {
            copy.samples.add(Objects.requireNonNull(sample, "sample"));
        }
        return copy;
    }

    /** Adds a sample with the payload that it must pack to and unpack from, such as one that a C program wrote. */
    public CodecVerifier<T> withGolden(T sample, Mode mode, Bytes payload) {
        return withSamples(sample).with(copy -> copy.goldens.add(new Golden<>(sample, mode, payload)));
    }

    /**
     * Adds another version of the record, older or newer. Each version must read what the other writes.
     *
     * @param other that version's codec
     * @param toOther what that version should make of one of this version's samples
     * @param fromOther what this version should make of that result, with its defaults
     */
    public <V> CodecVerifier<T> withVersion(
            DssCodec<V> other, Function<? super T, ? extends V> toOther, Function<? super V, ? extends T> fromOther) {
        return with(copy -> copy.versions.add((ours, sample) -> {
            V converted = toOther.apply(sample);
            SampleChecks<V> theirs = new SampleChecks<>(
                    other,
                    ours.mode(),
                    ours.reals(),
                    // A user's equality knows only this version's type.
                    ours.equality().equals(DEEP_EQUALS)
                            ? DEEP_EQUALS
                            : (V first, V second) ->
                                    ours.equality().test(fromOther.apply(first), fromOther.apply(second)));
            VerifierSteps.at(
                    () -> "read by version " + nameOf(other),
                    () -> theirs.readFrom(ours, sample).forEach(read -> theirs.expect(converted, read)));
            VerifierSteps.at(
                    () -> "written by version " + nameOf(other),
                    () -> ours.readFrom(theirs, converted)
                            .forEach(read -> ours.expect(fromOther.apply(converted), read)));
        }));
    }

    /** As {@link #withVersion(DssCodec, Function, Function)}, for the codec that is derived from a class. */
    public <V> CodecVerifier<T> withVersion(
            Class<V> other, Function<? super T, ? extends V> toOther, Function<? super V, ? extends T> fromOther) {
        return withVersion(MessageCodec.of(other), toOther, fromOther);
    }

    /** Adds another version of the record, which must read each sample without a failure, and write what this version reads. */
    public <V> CodecVerifier<T> withVersion(Class<V> other) {
        return with(copy -> copy.versions.add((ours, sample) -> {
            SampleChecks<V> theirs = new SampleChecks<>(MessageCodec.of(other), ours.mode(), ours.reals(), DEEP_EQUALS);
            VerifierSteps.at(
                    () -> "read by version " + other.getName(),
                    () -> theirs.readFrom(ours, sample)
                            .forEach(read ->
                                    VerifierSteps.at(() -> "and read back", () -> ours.readFrom(theirs, read))));
        }));
    }

    /** Checks one mode alone, for samples that hold packed bytes, which are in one mode. */
    public CodecVerifier<T> withMode(Mode mode) {
        return with(copy -> copy.modes = List.of(mode));
    }

    /** Sets how reals are written, as a topic or a writer would. */
    public CodecVerifier<T> withReals(Reals reals) {
        return with(copy -> copy.reals = Objects.requireNonNull(reals, "reals"));
    }

    /** Sets how values are compared, for records with arrays and others whose {@code equals} will not do. */
    public CodecVerifier<T> withEquality(BiPredicate<? super T, ? super T> equality) {
        return with(copy -> copy.equality = Objects.requireNonNull(equality, "equality"));
    }

    /**
     * Runs every check, on the calling thread.
     *
     * @throws AssertionError at the first that fails, naming the sample, the mode and the split
     * @throws IllegalStateException if there is no sample
     */
    public void verify() {
        if (samples.isEmpty()) {
            throw new IllegalStateException("there is nothing to verify; call withSamples first");
        }
        for (Mode mode : modes) {
            SampleChecks<T> checks = new SampleChecks<>(codec, mode, reals, equality);
            for (int i = 0; i < samples.size(); i++) {
                T sample = samples.get(i);
                String name = "sample " + (i + 1);
                VerifierSteps.at(() -> place(name, sample, mode), () -> {
                    checks.verify(sample);
                    versions.forEach(version -> version.verify(checks, sample));
                });
            }
            VerifierSteps.at(() -> "all samples in one stream, " + word(mode), () -> checks.verifyTogether(samples));
        }
        goldens.forEach(golden -> VerifierSteps.at(
                () -> place("golden sample", golden.sample(), golden.mode()), () -> verifyGolden(golden)));
    }

    private void verifyGolden(Golden<T> golden) {
        SampleChecks<T> checks = new SampleChecks<>(codec, golden.mode(), reals, equality);
        Bytes packed = checks.pack(golden.sample());
        if (!packed.equals(golden.payload())) {
            throw new AssertionError(Difference.between(golden.payload(), packed));
        }
        checks.expect(golden.sample(), checks.unpack(golden.payload()));
    }

    private String place(String name, T sample, Mode mode) {
        return name + " (" + Difference.show(sample) + "), " + word(mode);
    }

    private static String nameOf(DssCodec<?> version) {
        return version.describe().hasNames() ? version.describe().toString() : version.schema();
    }

    private static String word(Mode mode) {
        return mode.name().toLowerCase(Locale.ROOT) + " mode";
    }

    private CodecVerifier<T> with(Consumer<CodecVerifier<T>> change) {
        CodecVerifier<T> copy = new CodecVerifier<>(codec);
        copy.samples.addAll(samples);
        copy.goldens.addAll(goldens);
        copy.versions.addAll(versions);
        copy.modes = modes;
        copy.reals = reals;
        copy.equality = equality;
        change.accept(copy);
        return copy;
    }
}
