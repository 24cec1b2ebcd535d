package org.dssflux.codec.form;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A failure inside a value, which gathers its path, such as {@code Order.lines[3].price}, as it leaves each level. */
public final class PathFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final int SHOWN_STEPS = 24;

    /** {@code holder} is the record that was being written, if any. */
    private record Step(String text, @Nullable Object holder) {}

    private final transient Deque<Step> steps = new ArrayDeque<>();

    private PathFailure(Throwable cause) {
        super(null, cause, false, false);
    }

    /** Returns a failure with the path that it has so far. An {@link Error} is thrown on as it is. */
    static PathFailure of(Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        return failure instanceof PathFailure known ? known : new PathFailure(failure);
    }

    static PathFailure at(Throwable failure, String step, @Nullable Object holder) {
        PathFailure gathered = of(failure);
        gathered.steps.addFirst(new Step(step, holder));
        return gathered;
    }

    /** Returns what was thrown at the end of the path. */
    public Throwable origin() {
        return Objects.requireNonNull(getCause());
    }

    /** Tells whether the path goes through one record twice. */
    public boolean isCycle() {
        return stepsBeforeRepeat() < steps.size();
    }

    private int stepsBeforeRepeat() {
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        return (int) steps.stream()
                .takeWhile(step -> step.holder() == null || seen.add(step.holder()))
                .count();
    }

    /** Returns the path from the outermost value, without the middle of a long one. */
    public String path(String root) {
        List<String> texts =
                steps.stream().limit(stepsBeforeRepeat()).map(Step::text).toList();
        if (texts.size() <= SHOWN_STEPS) {
            return root + String.join("", texts);
        }
        return root + String.join("", texts.subList(0, SHOWN_STEPS / 2)) + " ... "
                + String.join("", texts.subList(texts.size() - SHOWN_STEPS / 2, texts.size()));
    }
}
