package org.dssflux.transport.registry.engine;

import java.util.function.UnaryOperator;
import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.registry.model.Entry;
import org.jspecify.annotations.Nullable;

/** A value in the words of Open MPI 1.2's dumps. */
final class ValueText {
    private ValueText() {}

    static String of(ProcessName name) {
        return "[0," + name.jobid() + "," + name.vpid() + "]";
    }

    /** Takes null for a counter that is missing. */
    static String of(String prefix, @Nullable Entry entry, UnaryOperator<String> escape) {
        Entry shown = entry == null ? plain(Entry.undefined("")) : entry;
        return prefix + "Data type: ORTE_DATA_VALUE:\n" + prefix + "\t" + body(shown, escape);
    }

    static Entry plain(KeyValue value) {
        return new Entry(value, 0, false, false);
    }

    private static String body(Entry entry, UnaryOperator<String> escape) {
        Object value = entry.keyValue().value();
        if (value == null) {
            return "Data field is NULL";
        }
        String type = "Data type: " + typeName(entry.keyValue()) + "\t";
        if (entry.hidden() || value instanceof Bytes) {
            return type + "Size: " + entry.valueSize();
        }
        if (value instanceof ProcessName name) {
            return type + "Data Value: " + of(name);
        }
        return type + "Value: " + escape.apply(text(entry));
    }

    private static String typeName(KeyValue value) {
        return switch (value.type()) {
            case PTR -> "ORTE_UNDEF";
            case NAME -> "ORTE_PROCESS_NAME";
            case FLOAT, DOUBLE, TIMEVAL, STATUS, PERSIST, SCOPE, DATA_RANGE, INFO_DIRECTIVES, PROC_STATE, ENVAR ->
                "OPAL_" + value.type();
            default -> "ORTE_" + value.type();
        };
    }

    private static String text(Entry entry) {
        return switch (entry.keyValue().type()) {
            case PTR -> "N/A";
            case BOOL -> entry.value(Boolean.class) ? "TRUE" : "FALSE";
            case BYTE -> Integer.toHexString(Byte.toUnsignedInt(entry.value(Byte.class)));
            case SIZE, UINT64 -> Long.toUnsignedString(entry.value(Long.class));
            default -> String.valueOf(entry.keyValue().value());
        };
    }
}
