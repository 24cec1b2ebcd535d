package org.dssflux.cli.lines;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.cli.DssRun.dss;
import static org.dssflux.cli.DssRun.dssReading;

import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.dssflux.cli.DssRun;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EncodeDecodeTest {
    private static final String FIVE = line("int32", "5");

    @TempDir
    Path directory;

    private static String line(String type, String values) {
        return "{\"tag\": 200, \"items\": [{\"type\": \"" + type + "\", \"values\": [" + values + "]}]}\n";
    }

    private static byte[] encode(String lines) {
        return dssReading(lines, "encode").succeeds().bytes();
    }

    @Test
    void linesMayComeAsPeopleSaveThem() {
        String clean = FIVE + line("string", "\"größe 😀\"");
        List<String> variants = List.of(
                clean.replace("\n", "\r\n"),
                "\uFEFF" + clean,
                "\n\n" + clean.replace("\n", "  \n\n"),
                clean.strip(),
                clean.replace("int32", "INT32"),
                clean.replace(", ", ",\n  "));
        byte[] expected = encode(clean);
        assertThat(variants).allSatisfy(variant -> assertThat(encode(variant)).isEqualTo(expected));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            int8   | 128                  | items[0].values[0]: expected a whole number from -128 to 127, found 128
            uint64 | 1, -1                | items[0].values[1]: expected a whole number from 0 to 18446744073709551615
            int64  | 9223372036854775808  | expected a whole number from -9223372036854775808 to
            int32  | 1.5                  | found 1.5
            int32  | "1"                  | found "1"
            float  | 1e39                 | within the range of a float
            double | 1e-999               | within the range of a double
            string | "a\\u0000"           | use the type byte_object
            string | {"hex": "f"}         | items[0].values[0].hex: expected a string of hex digits
            name   | {"jobid": 1}         | the field "vpid" is missing
            name   | {"job": 1}           | values[0].job: unknown field; use only jobid, vpid
            name   | {"vpid":1, "vpid":2} | given twice
            int33  | 1                    | items[0].type: unknown type "int33"; use one of
            int32  | 1,                   | expected JSON
            """)
    void aMistakeNamesItsLineAndField(String type, String values, String message) {
        DssRun run = dssReading(FIVE + "\n" + line(type, values), "encode");
        assertThat(run.fails(1)).hasLineCount(1).contains("stdin, line 3", message);
        assertThat(run.bytes()).isEqualTo(encode(FIVE));
    }

    @Test
    void anUnclosedLineIsNamed() {
        assertThat(dssReading(FIVE + "{\"tag\": 1,\n\n", "encode").fails(1)).contains("line 2: the input ends inside");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"x": ["int32"]}                 | line 1, x: expected a tag
            {"200": "int32"}                 | line 1, 200: expected a list
            {"200": []}                      | must not be empty
            {"200": ["int32", "text"]}       | line 1, 200[1]: unknown type "text"
            {"200": ["int"], "200": ["int"]} | given twice
            {} {}                            | a schema is one object
            ``                               | is empty
            """)
    void aMistakeInASchemaIsNamed(String schema, String message) throws IOException {
        Path file = Files.writeString(directory.resolve("schema.json"), schema);
        assertThat(dss("decode", "--schema", file).fails(1)).contains("schema.json", message);
    }

    @Test
    void framingsPutALengthOrNothingBeforeEachPayload() {
        byte[] prefixed =
                dssReading(FIVE, "encode", "--framing", "length").succeeds().bytes();
        byte[] bare = dssReading(FIVE + FIVE, "encode", "--framing", "none")
                .succeeds()
                .bytes();
        assertThat(HexFormat.of().formatHex(prefixed)).isEqualTo("000000080000000100000005");
        assertThat(HexFormat.of().formatHex(bare)).isEqualTo("0000000100000005".repeat(2));

        DssRun decoded = dssReading(bare, "decode", "--framing", "none", "--types", "int32");
        assertThat(decoded.succeeds().jsonLines())
                .singleElement()
                .matches(line -> line.get("items").size() == 2);
        assertThat(dssReading(prefixed, "decode").fails(1)).contains("--framing");
    }

    @ParameterizedTest
    @CsvSource({"double, 3.0E-9", "double, 4.9E-324", "double, 0.1234567", "float, 1.3701171875"})
    void realsKeepTheirDigitsThroughEncodeAndDecode(String type, String number) {
        byte[] frame = encode(line(type, number));
        String decoded = dssReading(frame, "decode", "--types", type).succeeds().out();

        assertThat(decoded).contains("[" + number + "]").doesNotContain("payload");
        assertThat(encode(decoded)).isEqualTo(frame);
        assertThat(dssReading(line(type, number), "encode", "--exact-reals")
                        .succeeds()
                        .bytes())
                .isEqualTo(frame);
    }

    @Test
    void sixDecimalsAreForThoseWhoAsk() {
        assertThat(dssReading(line("double", "3e-9"), "encode", "--six-decimals")
                        .succeeds()
                        .bytes())
                .isEqualTo(encode(line("double", "0")));
        assertThat(dss("encode", "--six-decimals", "--exact-reals").fails(2)).contains("exclude each other");
    }

    @Test
    void itemsBesideAPayloadMustAgreeToTheLastDigit() {
        String tiny = line("double", "1.0E-7").replace("}\n", ", \"payload\": \"0000000100000007312e30452d3700\"}");
        String zero = line("double", "0.0").replace("}\n", ", \"payload\": \"0000000100000009302e30303030303000\"}");

        assertThat(encode(tiny + zero)).isEqualTo(encode(line("double", "1e-7") + line("double", "0")));
        for (String edited : List.of(tiny.replace("1.0E-7", "2.0E-7"), zero.replace("0.0", "3e-9"))) {
            assertThat(dssReading(edited, "encode").fails(1)).contains("items: these differ from \"payload\"");
        }
    }

    @Test
    void aPayloadThatDoesNotDecodeIsHexWithAReasonOnlyIfItsTypesWereGiven() {
        DssRun unknown = dssReading(encode(FIVE), "decode").succeeds();
        DssRun misfit = dssReading(encode(FIVE), "decode", "--types", "int64").succeeds();
        assertThat(unknown.out()).contains("\"payload\":\"0000000100000005\"").isEqualTo(misfit.out());
        assertThat(unknown.err()).isEmpty();
        assertThat(misfit.err()).contains("frame 1", "tag 200", "at offset");
        assertThat(dss("decode", "--types", "text").fails(2)).contains("unknown type");
    }

    @Test
    void wholeFramesArePrintedBeforeATruncatedOneFails() {
        byte[] two = encode(FIVE + FIVE);
        DssRun run = dssReading(Arrays.copyOf(two, two.length - 1), "decode");
        assertThat(run.fails(1)).contains("frame 2, at offset 143");
        assertThat(run.lines()).hasSize(1);
    }

    @Test
    void textFromAPayloadCannotActOnATerminal() {
        byte[] frame = encode(line("string", "\"é\\u001b\\u009b\\u202e\""));
        assertThat(dssReading(frame, "decode", "--types", "string").succeeds().out())
                .contains("é\\u001B\\u009B\\u202E");
        assertThat(dssReading(frame, "decode", "--types", "string", "--text")
                        .succeeds()
                        .lines())
                .containsExactly(
                        "USER from 0.0 to 0.0, tag 200, 17 bytes",
                        " Data type: OPAL_STRING\tValue: é\\x1b\\u009b\\u202e");
    }

    @Test
    void eachCommandAnswersBeforeItsInputEnds() throws IOException {
        assertAnswersAtOnce("encode", line("string", "\"now\"").getBytes(UTF_8), "now");
        assertAnswersAtOnce("decode", encode(FIVE), "00000005\"}\n");
    }

    private static void assertAnswersAtOnce(String command, byte[] input, String answer) throws IOException {
        try (PipedOutputStream keyboard = new PipedOutputStream()) {
            DssRun run = dssReading(new PipedInputStream(keyboard), command);
            keyboard.write(input);
            keyboard.flush();
            run.awaitOut(answer);
        }
    }

    @Test
    void brokenCompressedDataNamesItsLine() {
        String broadcast = """
                {"tag": 15, "inflated": {}, "items": [{"type": "int8", "values": [1]}, {"type": "size", "values": [1]},
                 {"type": "size", "values": [1]}, {"type": "uint8", "values": [0]}]}
                """;

        assertThat(dssReading(FIVE + broadcast, "encode").fails(1)).contains("stdin, line 2, items", "zlib");
    }
}
