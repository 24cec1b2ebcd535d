package org.dssflux.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Who meets whom, on what. */
final class Suites {
    private Suites() {}

    static List<Match> named(String suite) {
        return switch (suite) {
            case "records" ->
                List.of(records("ns", 12, 9, "trade", "order"), records("bytes", 0, 1, "trade.bytes", "order.bytes"));
            case "codec" -> codec();
            case "external32" -> external32();
            case "stats" ->
                List.of(
                        transports(
                                "ns",
                                36,
                                9,
                                List.of("stats"),
                                "grpc",
                                "rsocket",
                                "grpc-batched",
                                "rsocket-batched",
                                "reactor-netty",
                                "socket"),
                        trades(),
                        wire());
            case "latency" ->
                List.of(
                        transports("us", 50, 45, List.of("round_trip"), "grpc", "rsocket"),
                        transports("us", 8, 4, List.of("round_trip_under_load"), "grpc-batched", "rsocket-batched"));
            case "feeds" -> List.of(feeds());
            case "observed" ->
                List.of(
                        observed("round_trip.timed", "us", 50, 25),
                        observed("round_trip.traced", "us", 50, 25),
                        observed("stats.traced", "ns", 20, 15));
            case "link" ->
                List.of(
                        link("MB/s", "socket", "link.stream"),
                        link("Mbit/s", "socket", "link.fill"),
                        link("ms", "idle", "link.request_median", "link.request_worst"));
            case "growth" ->
                List.of(
                        tenfold("ns", "growth.records"),
                        tenfold("ns", "growth.frame_size"),
                        tenfold("ns", "growth.streams"),
                        tenfold("ns", "growth.connections"),
                        tenfold("bytes", "memory.records"),
                        tenfold("bytes", "memory.frame_size"));
            case "registry" ->
                List.of(
                        new Match(
                                List.of("registry.get"),
                                "ns",
                                150,
                                15,
                                List.of(registry("ours", 1_000_000, 0), registry("10000-containers", 10_000, 0))),
                        new Match(
                                List.of("registry.put"),
                                "ns",
                                150,
                                15,
                                List.of(registry("ours", 10_000, 10_000), registry("no-subscriptions", 10_000, 0))));
            default -> List.of();
        };
    }

    static Contender libopenPal() {
        return Contender.program("libopen-pal", "dss_rounds");
    }

    private static Match records(String unit, int warmUps, int rounds, String... workloads) {
        List<Contender> contenders = Stream.of("ours", "fory", "protobuf", "kryo", "operators", "dss")
                .map(name -> Contender.java(name, RecordsPlayer.class, name))
                .toList();
        return new Match(List.of(workloads), unit, warmUps, rounds, contenders);
    }

    private static List<Match> codec() {
        List<Match> matches = new ArrayList<>();
        for (String name : List.of("pstat", "node_stat", "values", "double", "control", "int32", "strings")) {
            matches.add(new Match(
                    packAndUnpack(name),
                    "ns",
                    20,
                    9,
                    List.of(Contender.java("ours", CodecPlayer.class, name), libopenPal())));
        }
        matches.add(new Match(
                List.of("pstat.chunked"),
                "ns",
                25,
                15,
                List.of(
                        Contender.java("ours", DecodePlayer.class, "1460"),
                        Contender.java("whole", DecodePlayer.class, "whole"))));
        return matches;
    }

    private static List<Match> external32() {
        List<Match> matches = new ArrayList<>();
        for (String memory : List.of("heap", "direct")) {
            for (String name : External32Player.WORKLOADS) {
                List<Contender> contenders = new ArrayList<>();
                contenders.add(Contender.java("ours", External32Player.class, name, memory));
                contenders.add(Contender.program("openmpi", "external32_openmpi", name));
                if (!name.equals("struct_array")) { // MPICH crashes on it.
                    contenders.add(Contender.program("mpich", "external32_mpich", name));
                }
                matches.add(new Match(
                        packAndUnpack(memory.equals("heap") ? name : name + ".direct"), "ns", 8, 5, contenders));
            }
        }
        return matches;
    }

    private static List<String> packAndUnpack(String name) {
        return List.of(name + ".pack", name + ".unpack");
    }

    private static Match transports(String unit, int warmUps, int rounds, List<String> workloads, String... rivals) {
        // Beside a round trip the batching is only the load, which is then the rival's fastest.
        boolean namesBatching = workloads.contains("stats");
        return new Match(
                        workloads,
                        unit,
                        warmUps,
                        rounds,
                        Stream.concat(Stream.of("ours"), Stream.of(rivals))
                                .map(name -> Contender.java(
                                        namesBatching ? name : name.replace("-batched", ""),
                                        TransportPlayer.class,
                                        name))
                                .toList())
                .withBaseline();
    }

    private static Match feeds() {
        List<Contender> contenders = Stream.of("ours", "kafka", "stream")
                .map(name -> Contender.java(name, FeedPlayer.class, name, System.getProperty("scratch")))
                .toList();
        return new Match(List.of("feed"), "ns", 25, 9, contenders);
    }

    private static Match trades() {
        Contender byHand = Contender.java("hand-written", TransportPlayer.class, "hand-written");
        return new Match(
                        List.of("trades"),
                        "ns",
                        36,
                        9,
                        List.of(Contender.java("ours", TransportPlayer.class, "derived"), byHand))
                .withBaseline(byHand);
    }

    private static Match wire() {
        List<Contender> contenders = Stream.of("ours", "dss")
                .map(name -> Contender.java(name, WirePlayer.class, name))
                .toList();
        return new Match(List.of("trade.wire", "order.wire", "pstat.wire"), "bytes", 2, 3, contenders);
    }

    private static Match observed(String workload, String unit, int warmUps, int rounds) {
        String how = workload.substring(workload.indexOf('.') + 1);
        return new Match(
                List.of(workload),
                unit,
                warmUps,
                rounds,
                List.of(
                        Contender.java("ours", TransportPlayer.class, how),
                        Contender.java("unobserved", TransportPlayer.class, "ours")));
    }

    private static Match link(String unit, String rival, String... workloads) {
        List<Contender> contenders = Stream.of("ours", rival)
                .map(name -> Contender.java(name, LinkPlayer.class, name))
                .toList();
        return new Match(List.of(workloads), unit, 1, 3, contenders).withBaseline();
    }

    private static Match tenfold(String unit, String workload) {
        boolean timed = unit.equals("ns");
        return new Match(
                List.of(workload),
                unit,
                timed ? 3 : 1,
                timed ? 5 : 1,
                List.of(
                        Contender.java("ours", GrowthPlayer.class, "10"),
                        Contender.java("a-tenth", GrowthPlayer.class, "1")));
    }

    private static Contender registry(String name, int containers, int subscriptions) {
        return Contender.java(name, RegistryPlayer.class, Integer.toString(containers), Integer.toString(subscriptions))
                .withHeap("2g");
    }
}
