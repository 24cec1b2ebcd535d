package org.dssflux.transport.orte;

import org.dssflux.codec.frame.Frame;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.orte.wire.NameReply;
import org.dssflux.transport.orte.wire.NameRequest;

/** The only tags that the client uses. Those for output and broadcasts can crash mpirun. */
enum Service {
    COMMANDS(1, 26),
    NAMES(NameRequest.TAG, NameReply.TAG);

    private final int requestTag;
    private final int replyTag;

    Service(int requestTag, int replyTag) {
        this.requestTag = requestTag;
        this.replyTag = replyTag;
    }

    Topic<Frame> requests() {
        return Topic.frames(requestTag);
    }

    Topic<Frame> replies() {
        return Topic.frames(replyTag);
    }
}
