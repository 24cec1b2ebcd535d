package org.dssflux.transport.oob;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.ContactUri;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.testkit.TestLink;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** A server that has a port but no name. */
class FixedAddressTest extends DaemonTestBase {
    private static OobServer.Builder onAFreePort() {
        try (OobServer scout = OobServer.create().bindNow()) {
            return OobServer.create().port(scout.address().getPort());
        }
    }

    @Test
    void itKeepsItsUriAlsoWhenItIsBoundOnAThreadThatMustNotBlock() {
        OobServer.Builder fixed = onAFreePort().onRequest(ECHO, (peer, text) -> Mono.just(text));
        ContactUri first;
        try (OobServer server = fixed.bindNow()) {
            first = server.uri();
        }
        OobServer again =
                closing(fixed.bind().subscribeOn(Schedulers.parallel()).block(PATIENCE));

        assertThat(again.uri()).isEqualTo(first);
        assertThat(connect(OobClient.create(), first)
                        .request(ECHO, "back", PATIENCE)
                        .block())
                .isEqualTo("back");
    }

    @Test
    void aGivenNameStands() {
        assertThat(start(onAFreePort().name(LOW)).name()).isEqualTo(LOW);
    }

    @Test
    void theNameFollowsFromUserPlaceAndPortInEveryVersion() {
        ProcessName name = AddressName.of("ann", "10.1.0.1", 4000);

        // 2 + (zlib's crc32 of "ann@10.1.0.1" + 4000) % 65532
        assertThat(name).isEqualTo(new ProcessName(358L << 16, 0));
        assertThat(AddressName.of("bob", "10.1.0.1", 4000)).isNotEqualTo(name);
    }

    @Test
    void aRestartIsNoticedThoughTheNameIsTheSame() {
        TestLink link = TestLink.inMemory();
        OobServer.Builder fixed = link.attach(OobServer.create().port(4000));
        OobServer first = fixed.bindNow();
        Peer peer = link.attach(OobClient.create()).connect(first.uri()).block(PATIENCE);

        link.takeDown();
        first.dispose();
        link.clock().advanceTimeBy(Duration.ofMillis(1));
        OobServer second = fixed.bindNow();
        closing(second::dispose);
        link.restore();
        link.clock().advanceTimeBy(Duration.ofSeconds(1));

        assertThat(second.uri()).isEqualTo(first.uri());
        assertFails(PeerException.Reason.RESTARTED, peer.onClose());
    }
}
