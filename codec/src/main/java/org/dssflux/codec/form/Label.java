package org.dssflux.codec.form;

import java.lang.reflect.AnnotatedElement;
import java.util.List;
import java.util.stream.Stream;
import org.dssflux.codec.Formerly;
import org.dssflux.codec.value.Text;

/** The name of a component, a constant or a case, and the names that it had before. */
public record Label(String name, List<String> former) {
    static final int MAX_CHARS = 255;

    /** Refuses a name that a schema cannot hold. */
    public Label {
        former = List.copyOf(former);
        check(name);
        former.forEach(Label::check);
    }

    /** Returns the label of something that may be marked {@link Formerly}. */
    static Label of(String name, AnnotatedElement element) {
        Formerly formerly = element.getAnnotation(Formerly.class);
        return new Label(name, formerly == null ? List.of() : List.of(formerly.value()));
    }

    static boolean isNamePart(int point) {
        return point == '.'
                || point == '-'
                || (Character.isJavaIdentifierPart(point) && !Character.isIdentifierIgnorable(point));
    }

    private static void check(String name) {
        if (name.isEmpty() || name.length() > MAX_CHARS || !name.codePoints().allMatch(Label::isNamePart)) {
            throw new IllegalArgumentException("a name is 1 to " + MAX_CHARS + " letters, digits and _$.-, but found \""
                    + Text.printable(name.substring(0, Math.min(name.length(), MAX_CHARS))) + '"');
        }
    }

    /** Returns the name, and then the former ones. */
    Stream<String> names() {
        return Stream.concat(Stream.of(name), former.stream());
    }
}
