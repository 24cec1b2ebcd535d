package org.dssflux.transport.session;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.dssflux.codec.buffer.Schema;
import org.jspecify.annotations.Nullable;

/** The schemas that a session's peer has sent on the present connection, by their numbers. */
final class ReceivedSchemas {
    /** Each character takes up to three bytes. */
    private static final int MAX_TEXT_BYTES = 3 * Schema.MAX_CHARS;

    private final SchemaPool pool;
    private final Account account;
    private final Claim gathering;
    private final List<SchemaPool.Shared> known = new ArrayList<>();
    private @Nullable ByteArrayOutputStream text;

    ReceivedSchemas(SchemaPool pool) {
        this.pool = pool;
        this.account = pool.openAccount();
        this.gathering = account.claim();
    }

    void onPiece(Signal.SchemaPiece piece) {
        if (piece.number() == 1 && text == null) {
            clear();
        }
        ByteArrayOutputStream gathered = text != null ? text : new ByteArrayOutputStream();
        int size = gathered.size() + piece.text().size();
        if (piece.number() != known.size() + 1 || piece.number() > SentSchemas.MAX_COUNT || size > MAX_TEXT_BYTES) {
            throw Faults.violation("expected schema " + (known.size() + 1) + " of at most " + SentSchemas.MAX_COUNT
                    + ", with at most " + MAX_TEXT_BYTES + " bytes, found number " + piece.number() + " with " + size);
        }
        gathered.writeBytes(piece.text().toArray());
        text = piece.isLast() ? null : gathered;
        if (piece.isLast()) {
            gathering.release();
            known.add(pool.share(gathered.toString(StandardCharsets.UTF_8), account));
        } else {
            SchemaPool.pay(gathering, 2L * size);
        }
    }

    /** Returns null for 0. */
    SchemaPool.@Nullable Shared get(int number) {
        if (number < 0 || number > known.size()) {
            throw Faults.violation("found a reference to schema " + number + ", but " + known.size() + " are known");
        }
        return number == 0 ? null : known.get(number - 1);
    }

    void clear() {
        known.forEach(SchemaPool.Shared::release);
        known.clear();
        text = null;
        gathering.release();
    }
}
