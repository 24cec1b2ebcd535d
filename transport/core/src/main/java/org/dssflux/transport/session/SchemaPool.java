package org.dssflux.transport.session;

import java.util.HashMap;
import java.util.Map;
import org.dssflux.codec.buffer.Schema;
import org.dssflux.transport.PeerException;

/** The schemas that peers have sent to one server or client. Thousands of peers mostly send the same few, so each is kept once. */
final class SchemaPool {
    private static final long MAX_BYTES = 32L * 1024 * 1024;

    // About what a parsed schema takes.
    private static final int BYTES_PER_SCHEMA = 1024;
    private static final int BYTES_PER_CHAR = 12;

    /** A schema, which is paid for by the peer that first sent it, until its last user has released it. */
    final class Shared {
        final Schema schema;
        private final String text;
        private final Claim claim;
        private int users = 1;

        private Shared(String text, Schema schema, Claim claim) {
            this.text = text;
            this.schema = schema;
            this.claim = claim;
        }

        Shared retain() {
            synchronized (SchemaPool.this) {
                users++;
                return this;
            }
        }

        void release() {
            synchronized (SchemaPool.this) {
                if (--users == 0) {
                    byText.remove(text, this);
                    claim.release();
                }
            }
        }
    }

    private final Budget budget = new Budget(MAX_BYTES);
    private final Map<String, Shared> byText = new HashMap<>();

    Account openAccount() {
        return budget.open(Use.REQUEST);
    }

    /** Returns a schema that the caller must release, or throws the {@link PeerException} that is to end the session. */
    Shared share(String text, Account payer) {
        synchronized (this) {
            Shared known = byText.get(text);
            if (known != null) {
                return known.retain();
            }
        }
        // Parsing a long one takes time, during which other loops must not wait.
        Schema schema = parse(text);
        synchronized (this) {
            Shared known = byText.get(text);
            if (known != null) {
                return known.retain();
            }
            Claim claim = payer.claim();
            pay(claim, BYTES_PER_SCHEMA + (long) BYTES_PER_CHAR * text.length());
            Shared added = new Shared(text, schema, claim);
            byText.put(text, added);
            return added;
        }
    }

    private static Schema parse(String text) {
        try {
            return Schema.parse(text);
        } catch (IllegalArgumentException malformed) {
            throw Faults.violation("found a bad schema: " + Faults.safe(String.valueOf(malformed.getMessage())));
        }
    }

    static void pay(Claim claim, long bytes) {
        if (!claim.tryRaise(bytes, Use.REQUEST)) {
            throw new PeerException(
                    PeerException.Reason.BUSY, "the schemas of peers have filled their " + MAX_BYTES + " bytes");
        }
    }
}
