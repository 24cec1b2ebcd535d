package org.dssflux.cli.lines;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.dssflux.cli.json.Records;
import org.dssflux.cli.json.Scalars;
import org.dssflux.codec.buffer.DssBuffer;
import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.EnvVar;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.codec.value.NodeStats;
import org.dssflux.codec.value.Nothing;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.codec.value.ProcessStats;
import org.dssflux.codec.value.Text;
import org.dssflux.codec.value.Timeval;
import org.dssflux.transport.proc.CpuSet;
import org.jspecify.annotations.Nullable;

/** Writes whatever a schema's own codec reads as JSON, with the notations that message lines have for the same types. */
final class AnyValue {
    private static final ClassValue<RecordComponent[]> COMPONENTS = new ClassValue<>() {
        @Override
        protected RecordComponent[] computeValue(Class<?> type) {
            return type.getRecordComponents();
        }
    };

    private AnyValue() {}

    static void write(JsonGenerator out, @Nullable Object value) throws IOException {
        if (value == null || value == Nothing.NOTHING) {
            out.writeNull();
        } else if (value instanceof Map<?, ?> map) {
            writeMap(out, map);
        } else if (value instanceof Optional<?> optional) {
            write(out, optional.orElse(null));
        } else if (value instanceof byte[] bytes) {
            Scalars.HEX.write(out, Bytes.copyOf(bytes));
        } else if (value instanceof Collection<?> elements) {
            writeAll(out, elements);
        } else if (value.getClass().isArray()) {
            writeAll(
                    out,
                    () -> IntStream.range(0, Array.getLength(value))
                            .mapToObj(i -> Array.get(value, i))
                            .iterator());
        } else if (value instanceof Record) {
            writeBuiltIn(out, value);
        } else {
            writeScalar(out, value);
        }
    }

    private static void writeAll(JsonGenerator out, Iterable<?> elements) throws IOException {
        out.writeStartArray();
        for (Object element : elements) {
            write(out, element);
        }
        out.writeEndArray();
    }

    private static void writeMap(JsonGenerator out, Map<?, ?> map) throws IOException {
        if (!map.keySet().stream().allMatch(key -> key instanceof String text && Text.isUnicode(text))) {
            writeAll(out, map.entrySet().stream().map(AnyValue::pair).toList());
            return;
        }
        out.writeStartObject();
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            out.writeFieldName((String) entry.getKey());
            write(out, entry.getValue());
        }
        out.writeEndObject();
    }

    private static Map<String, @Nullable Object> pair(Map.Entry<?, ?> entry) {
        Map<String, @Nullable Object> pair = new LinkedHashMap<>();
        pair.put("key", entry.getKey());
        pair.put("value", entry.getValue());
        return pair;
    }

    private static void writeScalar(JsonGenerator out, Object value) throws IOException {
        if (value instanceof Boolean truth) {
            out.writeBoolean(truth);
        } else if (value instanceof Double real) {
            Scalars.DOUBLE.write(out, real);
        } else if (value instanceof Float real) {
            Scalars.FLOAT.write(out, real);
        } else if (value instanceof Number) {
            out.writeNumber(value.toString());
        } else if (value instanceof Bytes bytes) {
            Scalars.HEX.write(out, bytes);
        } else {
            out.writeString(value.toString());
        }
    }

    private static void writeBuiltIn(JsonGenerator out, Object value) throws IOException {
        if (value instanceof Timeval time) {
            Records.TIMEVAL.write(out, time);
        } else if (value instanceof ProcessName name) {
            Records.NAME.write(out, name);
        } else if (value instanceof EnvVar variable) {
            Records.ENVAR.write(out, variable);
        } else if (value instanceof ProcessStats stats) {
            Records.PSTAT.write(out, stats);
        } else if (value instanceof NodeStats stats) {
            Records.NODE_STAT.write(out, stats);
        } else if (value instanceof KeyValue entry) {
            Types.VALUE.write(out, entry);
        } else if (value instanceof DssBuffer buffer) {
            Scalars.HEX.write(out, buffer.bytes());
        } else if (value instanceof CpuSet cpus) {
            out.writeString(cpus.list());
        } else {
            writeComponents(out, value);
        }
    }

    private static void writeComponents(JsonGenerator out, Object record) throws IOException {
        out.writeStartObject();
        for (RecordComponent component : COMPONENTS.get(record.getClass())) {
            out.writeFieldName(component.getName());
            try {
                write(out, component.getAccessor().invoke(record));
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("cannot read " + component, e);
            }
        }
        out.writeEndObject();
    }
}
