package org.dssflux.cli.lines;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import org.dssflux.cli.shell.Failure;
import org.dssflux.cli.shell.InputFile;
import org.dssflux.codec.DssException;
import org.dssflux.codec.frame.Frame;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.sync.FrameDecoder;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/** Splits input that can be read only once, such as a pipe, into frames. */
final class FrameInput {
    static final String CURE = "; check that the input is whole, and that --framing fits it";

    private static final int READ_BYTES = 64 * 1024;

    private final InputFile in;
    private final FrameDecoder<Frame> decoder;
    private final byte[] bytes = new byte[READ_BYTES];

    /** Null once the input has ended. */
    private @Nullable ByteBuf chunk = Unpooled.EMPTY_BUFFER;

    private long count;

    FrameInput(InputFile in, FrameOptions options) {
        this.in = in;
        this.decoder = new FrameDecoder<>(Topic.frames(), options);
    }

    /** Reads on the subscriber's thread, and emits each frame as soon as it is whole. */
    Flux<Frame> frames() {
        return Flux.generate(sink -> {
            try {
                Frame frame = next();
                if (frame == null) {
                    sink.complete();
                } else {
                    count++;
                    sink.next(frame);
                }
            } catch (IOException e) {
                sink.error(e);
            }
        });
    }

    private @Nullable Frame next() throws IOException {
        try {
            while (chunk != null) {
                Frame frame = decoder.next(chunk);
                if (frame != null) {
                    return frame;
                }
                int read = in.read(bytes);
                chunk = read < 0 ? null : Unpooled.wrappedBuffer(bytes, 0, read);
            }
            return decoder.finish();
        } catch (DssException e) {
            throw new Failure(
                    in.name() + ", frame " + (count + 1) + ", " + e.getMessage() + (count == 0 ? CURE : ""), e);
        }
    }
}
