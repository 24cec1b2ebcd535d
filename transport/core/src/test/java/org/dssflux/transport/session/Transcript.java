package org.dssflux.transport.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.stream.Collectors;
import org.dssflux.fixtures.Resources;

/** Plays the dialler's side of a golden transcript, whose first lines explain the notation. */
final class Transcript {
    private Transcript() {}

    static void play(MockPeer mock, String resource) throws IOException {
        String text = new String(Resources.bytes(resource), StandardCharsets.UTF_8).replaceAll("#.*", "");
        for (String entry : text.strip().split("\\R(?=\\S)", -1)) {
            String[] words = entry.strip().split("\\s+", -1);
            switch (words[0]) {
                case "signal" -> mock.write(mock.raw.frame(Raw.SIGNAL_TAG, bytes(words, 1)));
                case "slice" ->
                    mock.write(mock.raw.slice(
                            Integer.parseInt(words[1]), HexFormat.fromHexDigits(words[2]), bytes(words, 3)));
                case "expect" -> {
                    byte[] expected = bytes(words, 1);
                    assertThat(mock.skipTo(expected[4]).payload).as(entry).isEqualTo(expected);
                }
                default -> throw new IllegalArgumentException("no such entry: " + entry);
            }
        }
    }

    private static byte[] bytes(String[] words, int from) {
        return HexFormat.of()
                .parseHex(Arrays.stream(words, from, words.length)
                        .map(word -> word.split("\\*"))
                        .map(run -> run[0].repeat(run.length == 1 ? 1 : Integer.parseInt(run[1])))
                        .collect(Collectors.joining()));
    }
}
