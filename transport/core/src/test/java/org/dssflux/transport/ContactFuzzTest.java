package org.dssflux.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.provider.MethodSource;

/** Any text is a URI that survives being printed, or a short and printable {@link PeerException}. */
@Tag("fuzz")
class ContactFuzzTest {
    static Stream<String> seeds() {
        return Stream.of(
                "1569587200.0;tcp://127.0.0.1,localhost:39795,2;tcp6://[::1,fe80::1%lo]:38237;ud://1",
                "prterun-host-1234@0.0;tcp://127.0.0.1:4000:24",
                "1.0;tcp4://127.0.0.1:4000",
                "[::1]:4000",
                "localhost:4000");
    }

    @MethodSource("seeds")
    @FuzzTest
    void contact(String text) {
        if (text == null) {
            return;
        }
        try {
            // Parsing reads no file and looks up no host.
            requirePrintable(Contact.parse(text).toString());
            ContactUri uri = ContactUri.parse(text);
            ContactUri again = reparse(uri);
            assertThat(again.name()).isEqualTo(uri.name());
            assertThat(again.addresses()).containsExactlyInAnyOrderElementsOf(uri.addresses());
        } catch (PeerException refusal) {
            assertThat(refusal.reason()).isIn(PeerException.Reason.BAD_CONTACT, PeerException.Reason.OPEN_MPI_5);
            assertThat(refusal.getMessage()).hasSizeLessThan(4096);
            requirePrintable(refusal.getMessage());
        }
    }

    private static ContactUri reparse(ContactUri uri) {
        return assertDoesNotThrow(() -> ContactUri.parse(uri.toString()));
    }

    private static void requirePrintable(String text) {
        assertThat(text.chars().noneMatch(Character::isISOControl)).as(text).isTrue();
    }
}
