package org.dssflux.transport.registry.names;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.codec.buffer.DssTypes.INT;
import static org.dssflux.codec.buffer.DssTypes.NAME;
import static org.dssflux.codec.buffer.DssTypes.UINT8;
import static org.dssflux.transport.orte.wire.NameRequest.FIRST_READ;
import static org.dssflux.transport.orte.wire.NameRequest.INDEFINITE;
import static org.dssflux.transport.orte.wire.NameRequest.PROCESS;
import static org.dssflux.transport.orte.wire.NameRequest.RANGE_JOB;
import static org.dssflux.transport.orte.wire.NameRequest.RANGE_SESSION;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.dssflux.codec.buffer.DssReader;
import org.dssflux.codec.buffer.DssWriter;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.codec.frame.FrameHeader;
import org.dssflux.codec.frame.FrameType;
import org.dssflux.codec.internal.Headers;
import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.codec.value.ValueType;
import org.dssflux.fixtures.Resources;
import org.dssflux.transport.orte.PublishedName;
import org.dssflux.transport.orte.wire.NameReply;
import org.dssflux.transport.orte.wire.NameRequest;
import org.dssflux.transport.registry.RegistryStore;
import org.dssflux.transport.registry.model.Dump;
import org.dssflux.transport.registry.model.RegistryLimits;
import org.dssflux.transport.registry.model.Selector;
import org.dssflux.transport.registry.names.NameTable.Answer;
import org.dssflux.transport.registry.names.NameTable.Client;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NameTableTest {
    private static final int UNTIL_JOB_ENDS = 3;
    private static final long DAEMONS = 7L << 16;
    private static final long JOB = DAEMONS + 1;
    private static final ProcessName RANK = new ProcessName(JOB, 0);
    private static final KeyValue USER = NameRequest.user(0);

    private final RegistryStore store =
            RegistryStore.create(RegistryLimits.defaults().withMaxStoredBytes(1 << 20));
    private final List<String> log = new ArrayList<>();
    private final NameTable table = new NameTable(new NameEntries(store.open()), log::add);
    private final Client mpirun = new Client(new ProcessName(DAEMONS, 0));
    private final Client orted = new Client(new ProcessName(DAEMONS, 1));
    private final Client tool = new Client(new ProcessName(9L << 16, 1234));
    private Mode mode = Mode.PLAIN;

    private List<Answer> send(Client client, int room, Consumer<DssWriter> request) {
        DssWriter out = new DssWriter(mode).write(INT, room);
        request.accept(out);
        return table.handle(client, out.unload().bytes());
    }

    private List<Answer> publish(Client client, ProcessName owner, int persistence, KeyValue name) {
        var request = new NameRequest.Publish(owner, RANGE_SESSION, persistence, List.of(name, USER));
        return send(client, 1, out -> request.write(out, false));
    }

    private List<Answer> lookup(Client client, int room, long jobid, String key, KeyValue... options) {
        var request = new NameRequest.Lookup(jobid, RANGE_SESSION, List.of(key), List.of(options));
        return send(client, room, out -> request.write(out, true));
    }

    private List<Answer> await(Client client, int room, String key) {
        return lookup(client, room, JOB, key, USER, KeyValue.of(NameRequest.WAIT, true));
    }

    private static List<String> values(List<Answer> answers) {
        return answers.get(0).reply().found().stream()
                .map(found -> new PublishedName(found.owner(), found.entry()).text())
                .toList();
    }

    private List<String> valuesOf(String key) {
        return values(lookup(tool, 2, 0, key, USER));
    }

    private List<Answer> purge(Client client, ProcessName ended) {
        return send(client, -1, out -> out.write(UINT8, 4).write(NAME, ended));
    }

    private String dump() {
        return String.join("\n", store.open().dump(Dump.of(Dump.Subject.ALL)).toIterable());
    }

    private static List<Bytes> payloads(String capture) {
        byte[] bytes = Resources.bytes("vectors/oob/" + capture + ".bin");
        List<Bytes> payloads = new ArrayList<>();
        for (int at = 0; at < bytes.length; ) {
            FrameHeader header = Headers.parse(Arrays.copyOfRange(bytes, at, at + 64), LITTLE_ENDIAN, at);
            if (header.type() == FrameType.USER) {
                payloads.add(Bytes.copyOf(bytes, at + 64, header.length()));
            }
            at += 64 + header.length();
        }
        return payloads;
    }

    private List<Bytes> replay(Client client, List<Bytes> requests) {
        return requests.stream()
                .flatMap(request -> table.handle(client, request).stream())
                .map(answer -> new DssWriter()
                        .write(NameReply.CODEC, answer.reply())
                        .unload()
                        .bytes())
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"names", "names-3.1.4"})
    void answersAToolWithTheBytesOfTheRealServer(String capture) {
        assertThat(replay(tool, payloads(capture + ".tool-to-server")))
                .isEqualTo(payloads(capture + ".server-to-tool"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"names", "names-3.1.4"})
    void requestsAreWrittenAsTheRealServerAcceptedThem(String capture) {
        boolean wide = capture.endsWith("3.1.4");
        for (Bytes payload : payloads(capture + ".tool-to-server")) {
            var in = new DssReader(payload.toArray(), Mode.PLAIN);
            DssWriter out = new DssWriter().write(INT, in.read(INT));
            NameRequest request = NameRequest.read(in);
            if (request instanceof NameRequest.Publish publish) {
                publish.write(out, wide);
            } else if (request instanceof NameRequest.Lookup lookup) {
                lookup.write(out, wide);
            } else {
                ((NameRequest.Unpublish) request).write(out);
            }
            assertThat(out.unload().bytes()).isEqualTo(payload);
        }
    }

    @Test
    void answersMpirunAndAWaiterWithTheBytesOfTheRealServerAndHidesTheJobRecord() {
        Client real = new Client(ProcessName.parse("1563623424.0"));
        List<Bytes> requests = payloads("names-mpi.mpirun-to-server");
        List<Bytes> toTool = new ArrayList<>(replay(tool, payloads("names-wait.tool-to-server")));

        List<Bytes> toMpirun = new ArrayList<>(replay(real, requests.subList(0, 5)));
        toTool.add(toMpirun.remove(3));

        assertThat(toMpirun).isEqualTo(payloads("names-mpi.server-to-mpirun"));
        assertThat(toTool).isEqualTo(payloads("names-wait.server-to-tool"));
        assertThat(dump() + log).contains("1563623425", "850").doesNotContain("OMPI_", "4f4d5049");
        assertThat(replay(real, requests.subList(5, 6))).isEmpty();
        assertThat(valuesOf("1563623425")).isEmpty();
    }

    @Test
    void aRestartedServiceIsFoundOnceAndItsPredecessorAfterIt() {
        ProcessName restarted = new ProcessName((8L << 16) + 1, 0);
        Client second = new Client(new ProcessName(8L << 16, 0));
        publish(mpirun, RANK, UNTIL_JOB_ENDS, KeyValue.of("ocean", "old"));
        publish(second, restarted, UNTIL_JOB_ENDS, KeyValue.of("ocean", "new"));

        assertThat(valuesOf("ocean")).containsExactly("new");
        table.closed(second);
        assertThat(valuesOf("ocean")).containsExactly("old");
    }

    @Test
    void onlyMpirunEndsAJobsNamesAndIndefiniteOnesStay() {
        ProcessName wholeJob = new ProcessName(JOB, ProcessName.WILDCARD);
        publish(orted, RANK, UNTIL_JOB_ENDS, KeyValue.of("job", "1"));
        publish(orted, RANK, PROCESS, KeyValue.of("process", "2"));
        publish(orted, RANK, INDEFINITE, KeyValue.of("kept", "3"));
        publish(orted, new ProcessName(JOB + 1, 0), UNTIL_JOB_ENDS, KeyValue.of("spawned", "4"));
        Client otherTool = new Client(new ProcessName(10L << 16, 99));
        publish(otherTool, otherTool.name, UNTIL_JOB_ENDS, KeyValue.of("tool", "5"));

        assertThat(purge(orted, wholeJob)).isEmpty();
        purge(orted, RANK);
        table.closed(orted);
        table.closed(otherTool);
        assertThat(List.of("job", "process", "tool")).flatMap(this::valuesOf).containsExactly("1", "5");

        purge(mpirun, wholeJob);
        assertThat(List.of("job", "kept", "spawned")).flatMap(this::valuesOf).containsExactly("3", "4");
        table.closed(mpirun);
        assertThat(List.of("kept", "spawned", "tool")).flatMap(this::valuesOf).containsExactly("3", "5");
    }

    @Test
    void whatAnOrtedPublishesAfterItsMpirunWasKilledGoesWithIt() {
        publish(mpirun, RANK, UNTIL_JOB_ENDS, KeyValue.of("early", "1"));
        publish(orted, RANK, UNTIL_JOB_ENDS, KeyValue.of("early", "1"));
        table.closed(mpirun);
        publish(orted, RANK, UNTIL_JOB_ENDS, KeyValue.of("late", "2"));

        table.closed(orted);

        assertThat(valuesOf("late")).isEmpty();
    }

    @Test
    void waitersAreShownAndAClosedOneSwallowsNothing() {
        assertThat(await(mpirun, 4095, "port")).isEmpty();
        assertThat(await(orted, 4095, "port")).isEmpty();
        assertThat(await(orted, 4094, "port")).isEmpty();
        assertThat(dump()).contains("asker=" + mpirun.name, "port", "has waited since");
        assertThat(log).contains(mpirun.name + " lookup [port]: waiting");

        table.closed(mpirun);
        List<Answer> answers = publish(tool, tool.name, FIRST_READ, KeyValue.of("port", "x"));

        assertThat(answers).map(Answer::to).containsExactly(orted, tool);
        assertThat(answers.get(0).reply().room()).isEqualTo(4095);
        assertThat(valuesOf("port")).isEmpty();
        table.closed(orted);
        assertThat(dump()).doesNotContain("has waited since");
    }

    @Test
    void aReusedRoomEndsItsEarlierWait() {
        await(mpirun, 4095, "given-up");
        await(mpirun, 4095, "wanted");

        assertThat(publish(tool, tool.name, INDEFINITE, KeyValue.of("given-up", "x")))
                .map(Answer::to)
                .containsExactly(tool);
    }

    @Test
    void aNameIsSeenOnlyByItsUserAndWithinItsRange() {
        var ownJobOnly = new NameRequest.Publish(RANK, RANGE_JOB, INDEFINITE, List.of(KeyValue.of("k", "v"), USER));
        send(mpirun, 1, out -> ownJobOnly.write(out, false));

        assertThat(values(lookup(tool, 2, JOB, "k", USER))).containsExactly("v");
        assertThat(lookup(tool, 2, JOB + 1, "k", USER).get(0).reply().status()).isEqualTo(NameReply.NOT_FOUND);
        assertThat(values(lookup(tool, 2, JOB, "k", NameRequest.user(1000)))).isEmpty();
        send(tool, 3, new NameRequest.Unpublish(tool.name, RANGE_JOB, List.of("k"), List.of(USER))::write);
        assertThat(values(lookup(tool, 2, JOB, "k", USER))).containsExactly("v");
    }

    @Test
    void aDescribedRequestIsAnsweredInKindWithItsValueUnchanged() {
        mode = Mode.DESCRIBED;
        KeyValue status = new KeyValue("k", ValueType.STATUS, -7);
        publish(mpirun, RANK, INDEFINITE, status);

        Answer answer =
                lookup(tool, 2, 0, "k", USER, KeyValue.of("pmix.unheard-of", 1)).get(0);

        assertThat(answer.mode()).isEqualTo(Mode.DESCRIBED);
        assertThat(answer.reply().found()).containsExactly(new NameReply.Found(RANK, status));
    }

    @Test
    void whateverHasARoomIsAnswered() {
        Bytes publish = payloads("names.tool-to-server").get(0);
        for (int length = 9; length < 40; length++) {
            assertThat(table.handle(tool, Bytes.copyOf(publish.toArray(), 0, length)))
                    .hasSize(1);
        }
        assertThat(table.handle(tool, Bytes.EMPTY)).isEmpty();
        assertThat(send(tool, 5, out -> out.write(UINT8, 9)).get(0).reply())
                .isEqualTo(NameReply.of(5, NameReply.BAD_PARAM));
        var noKeys = new NameRequest.Lookup(0, RANGE_SESSION, List.of(), List.of(USER));
        assertThat(send(tool, 6, out -> noKeys.write(out, false)).get(0).reply())
                .isEqualTo(NameReply.of(6, NameReply.BAD_PARAM));
        assertThat(publish(tool, RANK, INDEFINITE, KeyValue.of("big", "x".repeat(2 << 20)))
                        .get(0)
                        .reply())
                .isEqualTo(NameReply.of(1, NameReply.OUT_OF_RESOURCE));
    }

    @Test
    void waitersAreBoundedByTheQuota() {
        int room = 0;
        while (room < 10_000 && await(tool, room, "key" + room).isEmpty()) {
            room++;
        }

        assertThat(room).isBetween(100, 9_999);
        table.closed(tool);
        assertThat(await(mpirun, 0, "again")).isEmpty();
    }

    @Test
    void theLogCannotActOnATerminal() {
        publish(tool, RANK, INDEFINITE, KeyValue.of("a\nb", "\033[2J"));

        assertThat(log).containsExactly(tool.name + " publish a\\x0ab=\\x1b[2J from " + RANK);
    }

    @Test
    void aNameThatARegistryClientWroteWithAnOddOwnerIsFound() {
        store.open()
                .put(Selector.container(NameServer.NAMES, "name=k", "user=0", "owner=me"), KeyValue.of("k", "v"))
                .block();

        assertThat(valuesOf("k")).containsExactly("v");
    }

    @Test
    void aLogThatThrowsCostsNoRankItsAnswer() {
        NameTable logless = new NameTable(new NameEntries(store.open()), line -> {
            throw new NoClassDefFoundError("com/example/Missing");
        });
        DssWriter out = new DssWriter().write(INT, 1);
        new NameRequest.Publish(RANK, RANGE_SESSION, INDEFINITE, List.of(KeyValue.of("k", "v"), USER))
                .write(out, false);

        assertThat(logless.handle(mpirun, out.unload().bytes()))
                .extracting(Answer::reply)
                .containsExactly(NameReply.of(1, NameReply.SUCCESS));
        assertThat(valuesOf("k")).containsExactly("v");
    }
}
