package org.dssflux.cli.lines;

import static org.dssflux.cli.json.Scalars.BOOL;
import static org.dssflux.cli.json.Scalars.HEX;
import static org.dssflux.cli.json.Scalars.INT16;
import static org.dssflux.cli.json.Scalars.INT32;
import static org.dssflux.cli.json.Scalars.INT8;
import static org.dssflux.cli.json.Scalars.STRING;
import static org.dssflux.cli.json.Scalars.UINT16;
import static org.dssflux.cli.json.Scalars.UINT32;
import static org.dssflux.cli.json.Scalars.UINT8;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.dssflux.cli.json.Json;
import org.dssflux.cli.json.Notation;
import org.dssflux.cli.json.RecordNotation;
import org.dssflux.cli.json.Records;
import org.dssflux.codec.buffer.DssType;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.codec.value.ValueType;
import org.dssflux.transport.orte.App;
import org.dssflux.transport.orte.Attribute;
import org.dssflux.transport.orte.Job;
import org.dssflux.transport.orte.JobMap;
import org.dssflux.transport.orte.Node;
import org.dssflux.transport.orte.OrteTypes;
import org.dssflux.transport.orte.Proc;
import org.jspecify.annotations.Nullable;

/** ORTE's types in message lines. Unlike the records' {@code toString}, these show a job's environment. */
final class OrteNotations {
    private static final Notation<String> TEXT = Notation.of(STRING::write, json -> {
        String text = STRING.read(json);
        if (text == null) {
            throw json.unexpected("a string");
        }
        return text;
    });

    private OrteNotations() {}

    /** Takes a type with its notation. */
    interface Table {
        <T> void add(Notation<T> notation, DssType<T> type);
    }

    /** Adds every type of ORTE's to a table in which a VALUE has the given notation. */
    static void addTo(Table table, Notation<KeyValue> value) {
        List.of(OrteTypes.COUNTER, OrteTypes.JOB_STATE, OrteTypes.EXIT_CODE).forEach(type -> table.add(INT32, type));
        table.add(INT8, OrteTypes.NODE_STATE);
        table.add(UINT32, OrteTypes.PROC_STATE);
        table.add(UINT32, OrteTypes.TAG);
        table.add(UINT8, OrteTypes.CMD);
        table.add(UINT16, OrteTypes.IOF_TAG);
        table.add(Records.NAME.list(), OrteTypes.SIGNATURE);
        table.add(
                RecordNotation.of(Topology.class).field("xml", TEXT).fields(HEX, "discovery", "cpubind", "membind"),
                Topology.TYPE);
        addRecords(table, value);
    }

    private static void addRecords(Table table, Notation<KeyValue> value) {
        Notation<Attribute> attribute = Notation.of(OrteNotations::writeAttribute, OrteNotations::readAttribute);
        Notation<Node> node = RecordNotation.of(Node.class)
                .field("name", TEXT)
                .field("num_procs", UINT32)
                .field("oversubscribed", UINT8)
                .field("state", INT8)
                .field("attributes", attribute.list());
        Notation<Proc> proc = RecordNotation.of(Proc.class)
                .field("name", Records.NAME)
                .field("daemon", UINT32)
                .fields(UINT16, "local_rank", "node_rank")
                .field("state", UINT32)
                .field("app_idx", INT32)
                .field("app_rank", UINT32)
                .field("attributes", attribute.list());
        Notation<App> app = RecordNotation.of(App.class)
                .field("idx", INT32)
                .field("app", STRING)
                .field("num_procs", INT32)
                .field("first_rank", UINT32)
                .fields(TEXT.list(), "argv", "env")
                .field("cwd", STRING)
                .field("attributes", attribute.list());
        Notation<JobMap> map = RecordNotation.of(JobMap.class)
                .fields(STRING, "req_mapper", "last_mapper")
                .fields(UINT16, "mapping", "ranking", "binding")
                .field("ppr", STRING)
                .field("cpus_per_rank", INT16)
                .field("display", BOOL)
                .field("num_nodes", UINT32);
        Notation<Job> job = RecordNotation.of(Job.class)
                .field("jobid", UINT32)
                .field("flags", UINT16)
                .field("attributes", attribute.list())
                .field("info", value.list())
                .field("personality", TEXT.list())
                .field("apps", app.list())
                .fields(UINT32, "num_procs", "offset")
                .field("procs", new ListUnlessEmpty<>(proc.list()))
                .field("stdin_target", UINT32)
                .field("total_slots", INT32)
                .field("map", orNull(map))
                .fields(INT32, "bookmark", "state");
        table.add(attribute, OrteTypes.ATTR);
        table.add(node, OrteTypes.NODE);
        table.add(proc, OrteTypes.PROC);
        table.add(app, OrteTypes.APP);
        table.add(map, OrteTypes.MAP);
        table.add(job, OrteTypes.JOB);
    }

    /** A list that is left out of its record when it is empty. */
    private record ListUnlessEmpty<T>(Notation<List<T>> elements) implements Notation<List<T>> {
        @Override
        public void write(JsonGenerator out, List<T> values) throws IOException {
            elements.write(out, values);
        }

        @Override
        public List<T> read(Json json) {
            return elements.read(json);
        }

        @Override
        public void writeField(JsonGenerator out, String name, List<T> values) throws IOException {
            if (!values.isEmpty()) {
                elements.writeField(out, name, values);
            }
        }

        @Override
        public List<T> readField(Json object, String name) {
            return object.find(name) == null ? List.of() : elements.readField(object, name);
        }
    }

    private static <T> Notation<Optional<T>> orNull(Notation<T> notation) {
        return Notation.of(
                (out, value) -> {
                    if (value.isPresent()) {
                        notation.write(out, value.get());
                    } else {
                        out.writeNull();
                    }
                },
                json -> json.isNull() ? Optional.empty() : Optional.of(notation.read(json)));
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // An attribute has checked its value against its type.
    private static void writeAttribute(JsonGenerator out, Attribute attribute) throws IOException {
        String type = Arrays.stream(ValueType.values())
                .filter(known -> known.id() == attribute.typeId())
                .map(Json::wordOf)
                .findFirst()
                .orElseGet(() -> attribute.type().name());
        out.writeStartObject();
        UINT16.writeField(out, "key", attribute.key());
        out.writeStringField("type", type);
        ((Notation<@Nullable Object>) Types.notation(attribute.type())).writeField(out, "value", attribute.value());
        out.writeEndObject();
    }

    private static Attribute readAttribute(Json json) {
        int key = UINT16.read(json.object(List.of("key", "type", "value")).get("key"));
        Json type = json.get("type");
        for (DssType<Long> id : List.of(DssTypes.JOBID, DssTypes.VPID)) {
            if (id.name().equalsIgnoreCase(type.string("the name of a type").strip())) {
                return new Attribute(key, id.id(), UINT32.read(json.get("value")));
            }
        }
        ValueType known = type.word(ValueType.values());
        return new Attribute(key, known.id(), Types.notation(known).read(json.get("value")));
    }
}
