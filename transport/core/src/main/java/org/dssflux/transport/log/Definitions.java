package org.dssflux.transport.log;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The formats that a segment has defined up to where it has been read. Not thread-safe. */
final class Definitions {
    private final Map<Integer, Format> formats = new HashMap<>();

    /** Parses the segment's next entry, whose checksum is right. */
    LogEntry parse(ByteBuffer frame, Path file, long place) throws DamageException {
        try {
            LogEntry entry = Entries.parse(frame);
            if (entry instanceof LogEntry.Definition definition) {
                formats.put(definition.slot(), definition.format());
            } else if (entry instanceof LogEntry.Batch batch && !formats.containsKey(batch.slot())) {
                throw new DamageException(file, place, "the batch's format has not been defined");
            }
            return entry;
        } catch (BufferUnderflowException e) {
            throw new DamageException(file, place, "the entry is too short for its kind");
        } catch (IllegalArgumentException e) {
            throw new DamageException(file, place, String.valueOf(e.getMessage()));
        }
    }

    /** Returns the values of the entry that was read last, if it has any. The log has {@code offset} values before it. */
    @Nullable
    ValueBlock blockOf(LogEntry entry, long offset) {
        if (entry instanceof LogEntry.Bare bare) {
            return new ValueBlock(Format.ofFrames(bare.tag()), offset, 1, 0, bare.frame());
        } else if (entry instanceof LogEntry.Batch batch) {
            Format format = Objects.requireNonNull(formats.get(batch.slot()));
            return new ValueBlock(format, batch.first(), batch.count(), batch.millis(), batch.body());
        }
        return null;
    }
}
