package org.dssflux.codec.buffer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dssflux.codec.Samples.JOB;
import static org.dssflux.codec.Samples.PROBE;
import static org.dssflux.codec.Samples.REPORT;
import static org.dssflux.codec.Streams.hex;
import static org.dssflux.codec.buffer.DssTypes.DOUBLE;
import static org.dssflux.codec.buffer.DssTypes.INT32;
import static org.dssflux.codec.buffer.DssTypes.REST;
import static org.dssflux.codec.buffer.DssTypes.STRING;
import static org.dssflux.codec.buffer.DssTypes.UINT32;
import static org.dssflux.codec.buffer.Field.item;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.dssflux.codec.Samples;
import org.dssflux.codec.Samples.Job;
import org.dssflux.codec.Samples.Probe;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.testkit.CodecVerifier;
import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.ProcessName;
import org.junit.jupiter.api.Test;

/** Users' own records and types. */
class RecordsTest {
    record ProbeV2(String host, double load, List<String> tags) {}

    record Batch(int id, List<Probe> probes) {}

    record Ping() {}

    private static final MessageCodec<ProbeV2> PROBE_V2 = MessageCodec.of(
                    ProbeV2::new,
                    item(STRING, ProbeV2::host),
                    item(DOUBLE, ProbeV2::load),
                    item(STRING.list(), ProbeV2::tags, List.of("old")))
            .extensible();

    private static Bytes bytes(String digits) {
        return Bytes.copyOf(hex(digits));
    }

    @Test
    void nestedRecordsListsOptionsAndEnums() {
        CodecVerifier.of(REPORT)
                .withSamples(Samples.FULL_REPORT)
                .withGolden(
                        Samples.EMPTY_REPORT,
                        Mode.PLAIN,
                        bytes(
                                "00000001 0000000000000000 00000001 00000003 555000 0000000100000000 0000000100000000 00000000"))
                .verify();
    }

    @Test
    void aFieldThatDependsOnAnEarlierOne() {
        CodecVerifier.of(JOB)
                .withSamples(new Job(2, true, List.of(new ProcessName(1, 0), new ProcessName(1, 1))))
                .withGolden(new Job(9, false, List.of()), Mode.DESCRIBED, bytes("09 00000001 a0 0d 0009 02 0c 00"))
                .verify();
    }

    @Test
    void oldAndNewVersionsReadEachOther() {
        CodecVerifier.of(PROBE_V2)
                .withSamples(new ProbeV2("a", 0.25, List.of("x", "y")))
                .withVersion(PROBE.extensible(), RecordsTest::older, RecordsTest::newer)
                .verify();
    }

    @Test
    void theyDoSoInsideAListToo() {
        CodecVerifier.of(PROBE_V2.list())
                .withSamples(List.of(new ProbeV2("a", 1, List.of("x")), new ProbeV2("b", 2, List.of())))
                .withVersion(
                        PROBE.extensible().list(),
                        probes -> probes.stream().map(RecordsTest::older).toList(),
                        probes -> probes.stream().map(RecordsTest::newer).toList())
                .verify();
    }

    private static Probe older(ProbeV2 probe) {
        return new Probe(probe.host(), probe.load());
    }

    private static ProbeV2 newer(Probe probe) {
        return new ProbeV2(probe.host(), probe.load(), List.of("old"));
    }

    @Test
    void aMessageMayBeEmptyOrEndWithARepeatingGroup() {
        CodecVerifier.of(MessageCodec.of(Ping::new))
                .withSamples(new Ping(), new Ping())
                .verify();
        CodecVerifier.of(MessageCodec.of(Batch::new, item(INT32, Batch::id), item(PROBE.repeated(), Batch::probes)))
                .withSamples(new Batch(1, List.of()), new Batch(2, List.of(new Probe("a", 1), new Probe("b", 2))))
                .verify();
    }

    @Test
    void recordsAndAliasesAsTypes() {
        CodecVerifier.of(PROBE.asType(170, "probe").list())
                .withSamples(List.of(new Probe("a", 1e-9), new Probe("b", 2)))
                .verify();
        CodecVerifier.of(UINT32.alias(114, "rml_tag").optional())
                .withSamples(Optional.empty())
                .withGolden(Optional.of(26L), Mode.DESCRIBED, bytes("09 00000001 72 0e 0000001a"))
                .verify();
    }

    @Test
    void aRecordAsATypeKeepsItsFieldsInEverySchema() {
        DssType<ProbeV2> type = PROBE_V2.asType(170, "probe");
        String fields = "<string,double,string[]>";

        assertThat(Topic.of(200, type).schema()).isEqualTo("probe" + fields);
        assertThat(type.map(same -> same, same -> same).list().schema()).isEqualTo("probe" + fields + "[]");
        assertThat(type.alias(171, "other").schema()).isEqualTo("other" + fields);
    }

    @Test
    void aFieldThatCannotBeWrittenIsNamed() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new DssWriter().write(PROBE, new Probe(null, 0)))
                .withMessage("a null string needs NULLABLE_STRING, in field 1 of {string,double}");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new DssWriter().write(PROBE_V2, new ProbeV2("", 0, null)))
                .withMessageEndingWith("in field 3 of <string,double,string[]>");
    }

    @Test
    void manyFieldsAreLookedUpByField() {
        Field<Probe, String> host = item(STRING, Probe::host);
        Field<Probe, Double> load = item(DOUBLE, Probe::load);

        CodecVerifier.of(MessageCodec.<Probe>of(List.of(load, host), read -> new Probe(read.get(host), read.get(load))))
                .withSamples(new Probe("a", 3))
                .verify();
    }

    @Test
    void aRecordsChoiceOfRealsHoldsAndDoesNotSpreadToWhatFollows() {
        DssReader reader = new DssWriter(Mode.PLAIN, Reals.SIX_DECIMALS)
                .write(PROBE.withReals(Reals.EXACT), new Probe("", 1e-7))
                .write(DOUBLE, 1e-7)
                .unload()
                .reader();

        assertThat(reader.read(PROBE).load()).isEqualTo(1e-7);
        assertThat(reader.read(DOUBLE)).isZero();
    }

    @Test
    void aValueThatTheUsersCodeRefusesIsAFormatError() {
        DssReader reader = new DssWriter().write(STRING, "SIDE\nWAYS").unload().reader();

        assertThatThrownBy(() -> reader.read(DssTypes.enumeration(Samples.Health.class)))
                .isInstanceOf(DssFormatException.class)
                .hasMessageContaining("SIDE\\x0aWAYS")
                .hasCauseInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void aFormatErrorOfTheUsersOwnIsTheCauseOfTheCodecs() {
        DssFormatException own = new DssFormatException(DssFormatException.Reason.LIMIT, 0, "secret");
        Function<Object, Ping> refuse = value -> {
            throw own;
        };
        DssCodec<Ping> constructed = MessageCodec.<Ping, Integer>of(refuse::apply, item(INT32, ping -> 0));
        DssType<Ping> custom = DssType.custom(171, "ping", (out, ping) -> {}, refuse::apply);
        DssType<Ping> around = DssType.custom(172, "around", (out, ping) -> {}, in -> in.readField(custom));

        for (DssCodec<Ping> codec : List.of(INT32.map(refuse, ping -> 0), constructed, custom, around)) {
            assertThatThrownBy(() ->
                            new DssWriter().write(INT32, 1).unload().reader().read(codec))
                    .isInstanceOfSatisfying(
                            DssFormatException.class,
                            fault -> assertThat(fault.reason()).isEqualTo(own.reason()))
                    .cause()
                    .isSameAs(own);
        }
    }

    @Test
    void aFaultThatACustomReaderPassesOnIsTheCodecs() {
        DssType<Long> custom = DssType.custom(171, "wide", (out, value) -> {}, in -> in.readField(DssTypes.INT64));

        assertThatThrownBy(
                        () -> new DssWriter().write(INT32, 1).unload().reader().read(custom))
                .isInstanceOf(DssFormatException.class)
                .hasMessageContaining("8 more bytes")
                .hasNoCause();
    }

    @Test
    void definitionsThatCannotBeReadBackAreRefused() {
        assertThatIllegalArgumentException().isThrownBy(REST::list);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> MessageCodec.of(Ping::new).repeated());
        assertThatIllegalArgumentException()
                .isThrownBy(() -> MessageCodec.<Batch, List<Probe>, Integer>of(
                        (probes, id) -> new Batch(id, probes),
                        item(PROBE.repeated(), Batch::probes),
                        item(INT32, Batch::id)));
        DssType<Ping> silent = DssType.custom(171, "ping", (out, ping) -> {}, in -> new Ping());
        assertThatIllegalArgumentException().isThrownBy(() -> new DssWriter().write(silent, new Ping()));
    }

    @Test
    void registeringATypeAffectsOnlyThatRegistry() {
        TypeRegistry ours = TypeRegistry.builtIn().with(JOB);
        Job job = new Job(1, false, List.of());
        DssBuffer buffer = new DssWriter(Mode.DESCRIBED).write(JOB, job).unload();

        assertThat(buffer.reader().read(Item.codec(ours))).containsExactly(new Item<>(JOB, List.of(job)));
        assertThatThrownBy(() -> buffer.reader().read(Item.codec(TypeRegistry.builtIn())))
                .hasMessageContaining("type 160");
        assertThatIllegalArgumentException().isThrownBy(() -> ours.with(INT32.alias(160, "other")));
    }
}
