package org.dssflux.codec.datatype;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.codec.datatype.Conversions.blank;
import static org.dssflux.codec.datatype.Conversions.committed;
import static org.dssflux.codec.datatype.Conversions.hex;
import static org.dssflux.codec.datatype.Conversions.packed;
import static org.dssflux.codec.datatype.External32.DATAREP;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.stream.Stream;
import org.dssflux.fixtures.Resources;

/** One line of the vectors. */
record Sample(JsonNode line) {
    private static final List<Sample> ALL = Stream.of("vectors.jsonl", "conversions.jsonl")
            .flatMap(file -> Resources.jsonLines("vectors/datatype/" + file).stream())
            .map(Sample::new)
            .toList();

    static List<Sample> all() {
        return ALL;
    }

    static Sample named(String name) {
        return ALL.stream()
                .filter(sample -> sample.toString().equals(name))
                .findFirst()
                .orElseThrow();
    }

    Datatype type() {
        return committed(line.get("type").asText());
    }

    long number(String field) {
        return line.get(field).asLong();
    }

    byte[] bytes(String field) {
        return hex(line.get(field).asText());
    }

    Memory at(byte[] memory) {
        // The vectors say what MPI does, which includes truncating.
        return Memory.of(memory).withOrigin(number("origin")).withTruncation();
    }

    boolean holdsFor(String direction) {
        return line.path("only").asText(direction).equals(direction);
    }

    /** Checks the figures, and both directions in one call. */
    void verify() {
        Datatype type = type();
        assertThat(List.of(type.size(), type.lowerBound(), type.extent(), type.trueLowerBound(), type.trueExtent()))
                .isEqualTo(Stream.of("size", "lb", "extent", "true_lb", "true_extent")
                        .map(this::number)
                        .toList());
        assertThat(External32.size(DATAREP, number("count"), type)).isEqualTo(number("external_size"));
        if (holdsFor("pack")) {
            assertThat(packed(at(bytes("memory")), number("count"), type)).isEqualTo(bytes("packed"));
        }
        if (holdsFor("unpack")) {
            byte[] memory = blank(bytes("memory").length);
            Conversions.unpackInto(at(memory), number("count"), type, bytes("packed"));
            assertThat(memory).isEqualTo(bytes("memory"));
        }
    }

    @Override
    public String toString() {
        return line.get("name").asText();
    }
}
