package org.dssflux.cli.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.cli.DssRun.dss;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.dssflux.cli.DssRun;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.ContactUri;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RestartTest {
    @ParameterizedTest
    @ValueSource(strings = {"serve", "collect", "listen"})
    void aServerOnAFixedPortKeepsItsUri(String command) throws IOException {
        int port = freePort();
        String first = uriOfOneRun(command, "--port", port);

        assertThat(uriOfOneRun(command, "--port", port)).isEqualTo(first);
        ProcessName name = ContactUri.parse(first).name();
        assertThat(name.family()).isBetween(2, 0xFFFD);
        assertThat(name.localJob()).isZero();
        assertThat(name.vpid()).isZero();
    }

    @Test
    void anotherPortOrHostGivesAnotherName() throws IOException {
        int port = freePort();
        ProcessName first = nameOfOneRun("serve", "--port", port, "--advertise", "n1");

        assertThat(nameOfOneRun("serve", "--port", port, "--advertise", "n2")).isNotEqualTo(first);
        try (ServerSocket taken = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            assertThat(nameOfOneRun("serve", "--port", freePort(), "--advertise", "n1"))
                    .as("beside port %s", taken.getLocalPort())
                    .isNotEqualTo(first);
        }
    }

    @Test
    void anAgentThatWasGivenTheUriComesBack() throws IOException {
        int port = freePort();
        String uri = uriOfOneRun("collect", "--port", port);
        long self = ProcessHandle.current().pid();
        try (DssRun agent = dss("agent", uri, "--pid", self, "--interval", "0.05", "--wait", 100)) {
            for (int run = 0; run < 2; run++) {
                try (DssRun collector = dss("collect", "--json", "--port", port)) {
                    collector.awaitOut("dss.reports");
                }
            }
            assertThat(agent.stop().succeeds().err()).contains("reports confirmed");
        }
    }

    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private static ProcessName nameOfOneRun(Object... arguments) {
        return ContactUri.parse(uriOfOneRun(arguments)).name();
    }

    private static String uriOfOneRun(Object... arguments) {
        try (DssRun server = dss(arguments).awaitErr("listening at")) {
            return server.err().replaceAll("(?s).*listening at (\\S+).*", "$1");
        }
    }
}
