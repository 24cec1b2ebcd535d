package org.dssflux.transport.registry.engine;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import org.dssflux.transport.registry.model.AddressMode;
import org.dssflux.transport.registry.model.Container;
import org.dssflux.transport.registry.model.Entry;
import org.dssflux.transport.registry.model.Notification;
import org.jspecify.annotations.Nullable;

/** What reads and notifications return, in the words of Open MPI 1.2's dumps. */
public final class ResultText {
    private static final List<AddressMode> TOKEN_MODES = List.of(
            AddressMode.TOKENS_AND,
            AddressMode.TOKENS_OR,
            AddressMode.TOKENS_XAND,
            AddressMode.TOKENS_XOR,
            AddressMode.TOKENS_NOT);
    private static final List<AddressMode> KEY_MODES = List.of(
            AddressMode.KEYS_AND,
            AddressMode.KEYS_OR,
            AddressMode.KEYS_XAND,
            AddressMode.KEYS_XOR,
            AddressMode.KEYS_NOT);
    /** These share a byte with the key modes in C, where any bit of it keeps NONE from being printed. */
    private static final List<AddressMode> BESIDE_KEY_MODES =
            List.of(AddressMode.STRIPPED, AddressMode.NO_DUPLICATE, AddressMode.OVERWRITE);

    private ResultText() {}

    /** Returns the text of an entry. */
    public static String of(String prefix, Entry entry) {
        return prefix + "Data for keyval: Key: " + entry.key() + "\n"
                + ValueText.of(prefix + "\t", entry, UnaryOperator.identity()) + "\n";
    }

    /** Returns the text of a container. */
    public static String of(String prefix, Container container) {
        StringJoiner text = new StringJoiner("\n");
        String segment =
                container.segment() == null ? "NULL segment name -" : "segment " + container.segment() + " with";
        text.add(prefix + "Value from " + segment + " " + container.entries().size() + " keyvals");
        List<String> tokens = container.tokens();
        text.add(prefix + (tokens.isEmpty() ? "\tNULL tokens (wildcard)" : "\t" + tokens.size() + " Tokens returned"));
        for (int i = 0; i < tokens.size(); i++) {
            text.add(prefix + "\t\tToken " + i + ": " + tokens.get(i));
        }
        text.add(prefix + "\tToken addressing mode:");
        modes(text, prefix, container.modes(), TOKEN_MODES, List.of());
        text.add(prefix + "\tKey addressing mode:");
        modes(text, prefix, container.modes(), KEY_MODES, BESIDE_KEY_MODES);
        container.entries().forEach(entry -> text.add(of(prefix + "\t", entry)));
        return text.toString();
    }

    /** Returns the text of a block. */
    public static String of(String prefix, Notification.Block block) {
        StringJoiner text = new StringJoiner("\n");
        String target = block.name() == null ? "num " + id(block.id()) : "target " + block.name();
        text.add(prefix + "Notify Data: " + block.changes().size() + " values going to subscription " + target);
        block.changes().forEach(change -> text.add(of(prefix + "\t", change.container())));
        return text.toString();
    }

    /** Returns the text of a message. */
    public static String of(String prefix, Notification message) {
        StringJoiner text = new StringJoiner("\n");
        text.add(prefix + message.kind() + " message");
        text.add(prefix + "\tTrigger target: " + Objects.requireNonNullElse(message.name(), "NULL"));
        text.add(prefix + "\tTrigger id: " + id(message.id()));
        text.add(prefix + "\t" + message.blocks().size() + " Notify data structures in message");
        message.blocks().forEach(block -> text.add(of(prefix + "\t", block)));
        return text.toString();
    }

    private static void modes(
            StringJoiner text,
            String prefix,
            Set<AddressMode> given,
            List<AddressMode> family,
            List<AddressMode> beside) {
        if (family.stream().noneMatch(given::contains) && beside.stream().noneMatch(given::contains)) {
            text.add(prefix + "\t\tNONE\n");
        }
        family.stream().filter(given::contains).forEach(mode -> text.add(prefix + "\t\tORTE_GPR_" + mode));
    }

    private static int id(@Nullable Integer id) {
        return id == null ? Integer.MAX_VALUE : id;
    }
}
