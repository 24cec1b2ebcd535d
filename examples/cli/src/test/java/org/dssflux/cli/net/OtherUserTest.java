package org.dssflux.cli.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.cli.DssRun.dss;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.dssflux.cli.Dss;
import org.dssflux.cli.demo.Receiver;
import org.dssflux.fixtures.Child;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Servers of this user and clients of {@code nobody}, and servers in namespaces of their own. */
@Tag("long")
@Timeout(300)
class OtherUserTest {
    private static final List<String> QUICK = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");
    private static final String SBIN = "PATH=$PATH:/usr/sbin:/sbin; ";
    private static final List<String> AS_NOBODY =
            List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups");

    /** Holds a copy of the class path, whose original may lie in a private home. */
    @TempDir
    static Path shared;

    private static Path key;
    private static String classPath;

    @BeforeAll
    static void shareTheClassesAndAKey() throws IOException {
        assumeTrue(System.getProperty("user.name").equals("root"), "running as another user needs root");
        List<String> copies = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (!entry.isEmpty() && Files.exists(Path.of(entry))) {
                String copy = shared.resolve(copies.size() + ".jar").toString();
                assertThat(run(List.of("cp", "-r", entry, copy)).awaitExit()).isZero();
                copies.add(copy);
            }
        }
        classPath = String.join(File.pathSeparator, copies);
        key = shared.resolve("dss.key");
        dss("keygen", key).succeeds();
        run(List.of("chown", "-R", "nobody", shared.toString())).awaitSuccess();
    }

    @Test
    void anotherUserIsRefusedAndTheLogNamesThem() {
        try (Child server = start(List.of(), "serve")) {
            String uri = uriOf(server);

            Child client = asNobody("registry", "dump", uri);
            assertThat(client.awaitExit()).isEqualTo(1);
            assertThat(client.err()).singleElement().asString().contains("admits only its own user");
            assertThat(server.awaitErr("Refusing")).contains("nobody");

            // This client speaks only Open MPI's protocol.
            Child plain = asNobody("names", "publish", uri, "ocean", "here");
            assertThat(plain.awaitExit()).isEqualTo(1);
            assertThat(plain.err()).singleElement().asString().contains("only its own user");
            assertThat(server.awaitErr("Refusing")).contains("nobody");
            assertThat(dss("names", "lookup", uri, "ocean").fails(1)).contains("not published");
        }
    }

    @Test
    void tlsThatVerifiesNoClientDoesNotLetAnotherUserIn() {
        try (Child server = start(List.of(), "serve", "--tls-cert=" + key, "--tls-key=" + key)) {
            assertThat(asNobody("registry", "dump", uriOf(server), "--key=" + key)
                            .awaitExit())
                    .isEqualTo(1);
            assertThat(server.awaitErr("Refusing")).contains("nobody");
        }
    }

    @Test
    void suchTlsDecidesOnlyForCallersFromOtherHosts() {
        List<String> host = inNamespace("--net", SBIN + "ip link set lo up && ip address add 10.9.0.1/32 dev lo");
        try (Child server =
                start(host, "serve", "--host=0.0.0.0", "--port=4000", "--tls-cert=" + key, "--tls-key=" + key)) {
            server.awaitErr("listening at");
            List<String> sameHost =
                    List.of("nsenter", "--net", "--target=" + server.process().pid());
            String[] dump = {"registry", "dump", "10.9.0.1:4000", "--key=" + key};

            assertThat(start(join(sameHost, AS_NOBODY), dump).awaitExit()).isEqualTo(1);
            assertThat(server.awaitErr("Refusing")).contains("10.9.0.1", "nobody");
            start(sameHost, dump).awaitSuccess();

            String cable = SBIN + """
                    set -e
                    ip link add near type veth peer name far netns $0
                    nsenter --net --target=$0 sh -c 'ip address add 10.9.1.1/24 dev far && ip link set far up'
                    ip address add 10.9.1.2/24 dev near
                    ip link set near up
                    ip route add default via 10.9.1.1
                    exec "$@"
                    """;
            List<String> otherHost = List.of(
                    "unshare",
                    "--net",
                    "sh",
                    "-c",
                    cable,
                    Long.toString(server.process().pid()));
            start(join(otherHost, AS_NOBODY), dump).awaitSuccess();
        }
    }

    @Test
    void anotherUsersServerOnMyOldPortDoesNotPassForMine() throws IOException {
        String port = "--port=" + RestartTest.freePort();
        String stale;
        try (Child mine = start(List.of(), "serve", port)) {
            stale = uriOf(mine);
        }
        try (Child theirs = asNobody("serve", port)) {
            String taken = uriOf(theirs);

            dss("registry", "put", stale, "jobs", "-t", "j1", "--hidden", "token=abc")
                    .fails(1);
            assertThat(dss("registry", "get", taken).succeeds().out()).isEmpty();
        }
    }

    @Test
    void theDemosReceiverRefusesAnotherUser(@TempDir Path log) {
        try (Child receiver = Child.java(QUICK, Receiver.class, log.toString())) {
            assertThat(asNobody("registry", "dump", receiver.awaitOut(";tcp://"))
                            .awaitExit())
                    .isEqualTo(1);
            assertThat(receiver.awaitErr("Refusing")).contains("nobody");
        }
    }

    @Test
    void aKeyOrInsecureLetsAnotherUserIn() {
        try (Child server = start(List.of(), "serve", "--key=" + key)) {
            asNobody("registry", "dump", uriOf(server), "--key=" + key).awaitSuccess();
        }
        try (Child server = start(List.of(), "serve", "--insecure")) {
            String uri = uriOf(server);
            asNobody("registry", "dump", uri).awaitSuccess();
            asNobody("names", "publish", uri, "ocean", "here").awaitSuccess();
        }
    }

    @Test
    void beyondLoopbackAServerSaysWhomItAdmitsAndKeepsItsMetricsBehind() {
        List<String> alone = inNamespace("--net", SBIN + "ip link set lo up");
        try (Child server = start(alone, "collect", "--quiet", "--host=0.0.0.0", "--insecure", "--prometheus=0")) {
            assertThat(server.awaitErr("metrics at")).contains("http://127.0.0.1:");
            assertThat(server.awaitErr("admitted")).contains("anyone who can reach");
        }
        try (Child server = start(alone, "serve", "--host=0.0.0.0", "--tls-cert=" + key, "--tls-key=" + key)) {
            assertThat(server.awaitErr("admitted")).contains("from another host", "only your own user", "--tls-ca");
        }
    }

    @Test
    void aSystemThatCannotTellUsersApartNeedsAKeyOrInsecure() {
        List<String> blind = inNamespace("--mount", "mount -t tmpfs none /proc/$$/net");
        try (Child server = start(blind, "serve")) {
            assertThat(server.awaitExit()).isEqualTo(1);
            assertThat(server.err()).singleElement().asString().contains("/proc/net/tcp", "--key", "--insecure");
        }
        for (String cure : List.of("--key=" + key, "--insecure")) {
            try (Child server = start(blind, "serve", cure)) {
                server.awaitErr("listening at");
            }
        }
    }

    private static List<String> inNamespace(String kind, String setUp) {
        Child probe = run(List.of("unshare", kind, "sh", "-c", setUp));
        assumeTrue(probe.awaitExit() == 0, () -> "no namespace to be had: " + probe.err());
        return List.of("unshare", kind, "sh", "-c", setUp + " && exec \"$@\"", "sh");
    }

    private static String uriOf(Child server) {
        return server.awaitErr("listening at").substring("listening at ".length());
    }

    private static Child asNobody(String... arguments) {
        return start(AS_NOBODY, arguments);
    }

    private static Child start(List<String> wrapper, String... arguments) {
        Stream<String> java = Child.javaCommand(QUICK, Dss.class, arguments).stream()
                .map(word -> word.equals(System.getProperty("java.class.path")) ? classPath : word);
        return run(join(wrapper, java.toList()));
    }

    private static List<String> join(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    private static Child run(List<String> command) {
        return Child.start(new ProcessBuilder(command).directory(shared.toFile()));
    }
}
