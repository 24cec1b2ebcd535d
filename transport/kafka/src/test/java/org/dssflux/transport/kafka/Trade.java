package org.dssflux.transport.kafka;

import org.dssflux.codec.frame.Topic;

record Trade(long id, String symbol) {
    static final Topic<Trade> TOPIC = Topic.of(300, Trade.class);
    static final DssSerde<Trade> SERDE = DssSerde.of(Trade.class);

    static Trade numbered(long id) {
        return new Trade(id, "S" + id);
    }
}
