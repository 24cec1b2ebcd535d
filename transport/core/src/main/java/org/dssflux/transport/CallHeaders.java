package org.dssflux.transport;

import com.google.errorprone.annotations.CheckReturnValue;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import reactor.util.context.ContextView;

/**
 * Named texts that go with a call, such as a token or a trace's id. Immutable. The library never logs their values, nor puts
 * them in an error.
 *
 * <p>A name is letters, digits, {@code .}, {@code _} and {@code -} of ASCII, whose case does not matter. A value is any text
 * without U+0000. There may be 64 headers, of 8 KiB in all.
 */
@CheckReturnValue
public final class CallHeaders {
    /** No headers. */
    public static final CallHeaders NONE = new CallHeaders(Map.of(), 0);

    private static final int MAX_COUNT = 64;
    private static final int MAX_BYTES = 8 * 1024;
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9._-]+");

    private final Map<String, String> values;
    private final int bytes;

    private CallHeaders(Map<String, String> values, int bytes) {
        this.values = values;
        this.bytes = bytes;
    }

    /** Returns one header, or throws as {@link #of(Map)} does. */
    public static CallHeaders of(String name, String value) {
        return of(Map.of(name, value));
    }

    /**
     * Returns these headers, in the map's order.
     *
     * @throws IllegalArgumentException if a name or a value is not allowed, or they are too many or too long
     */
    public static CallHeaders of(Map<String, String> headers) {
        Map<String, String> values = new LinkedHashMap<>();
        headers.forEach((name, value) -> {
            if (values.put(checkedName(name), value) != null) {
                throw new IllegalArgumentException("the header " + name + " is given twice");
            }
        });
        long bytes = 0;
        for (Map.Entry<String, String> header : values.entrySet()) {
            bytes += header.getKey().length() + checkedBytes(header.getKey(), header.getValue());
        }
        if (values.size() > MAX_COUNT || bytes > MAX_BYTES) {
            throw new IllegalArgumentException("a call takes at most " + MAX_COUNT + " headers of " + MAX_BYTES
                    + " bytes in all, but these are " + values.size() + " of " + bytes);
        }
        return values.isEmpty() ? NONE : new CallHeaders(Collections.unmodifiableMap(values), (int) bytes);
    }

    /** Returns the headers of the call whose handler has this context, as {@code Mono.deferContextual} gives it. */
    public static CallHeaders from(ContextView context) {
        return context.<CallHeaders>getOrEmpty(CallHeaders.class).orElse(NONE);
    }

    private static String checkedName(String name) {
        if (!NAME.matcher(name).matches()) {
            // It is not quoted, because it may be a secret in the wrong place.
            throw new IllegalArgumentException("a header's name takes only letters, digits, '.', '_' and '-' of ASCII");
        }
        return name.toLowerCase(Locale.ROOT);
    }

    private static int checkedBytes(String name, String value) {
        if (value.codePoints().anyMatch(point -> point == 0 || Character.getType(point) == Character.SURROGATE)) {
            throw new IllegalArgumentException("the value of header " + name + " has U+0000 or half a surrogate pair");
        }
        return value.getBytes(StandardCharsets.UTF_8).length;
    }

    /** Returns these headers and one more, which replaces any of its name. It throws as {@link #of(Map)} does. */
    public CallHeaders with(String name, String value) {
        return with(of(name, value));
    }

    /** Returns these headers and others, which replace any of their names. It throws as {@link #of(Map)} does. */
    public CallHeaders with(CallHeaders others) {
        if (isEmpty() || others.isEmpty()) {
            return others.isEmpty() ? this : others;
        }
        Map<String, String> all = new LinkedHashMap<>(values);
        all.putAll(others.values);
        return of(all);
    }

    /** Returns a header's value. */
    public Optional<String> get(String name) {
        return Optional.ofNullable(values.get(name.toLowerCase(Locale.ROOT)));
    }

    /** Returns them all, with names in lower case, in the order in which they were set. */
    public Map<String, String> asMap() {
        return values;
    }

    /** Tells whether there are none. */
    public boolean isEmpty() {
        return values.isEmpty();
    }

    /** Returns the bytes of the names and values in UTF-8, which is what the limit counts. */
    public int bytes() {
        return bytes;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CallHeaders headers && values.equals(headers.values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }

    /** Shows the names alone. */
    @Override
    public String toString() {
        return "CallHeaders" + values.keySet();
    }
}
