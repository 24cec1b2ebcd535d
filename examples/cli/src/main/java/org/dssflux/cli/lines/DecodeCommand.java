package org.dssflux.cli.lines;

import com.fasterxml.jackson.core.JsonGenerator;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.function.Function;
import org.dssflux.cli.json.JsonOutput;
import org.dssflux.cli.shell.Failure;
import org.dssflux.cli.shell.InputFile;
import org.dssflux.cli.shell.Subcommand;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.codec.DssException;
import org.dssflux.codec.frame.Frame;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.sync.FrameDecoder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code dss decode}. */
@Command(
        name = "decode",
        description = "Turn frames into message lines.",
        footer = "  dss decode --types int32 two.dss")
public final class DecodeCommand implements Subcommand {
    private static final int READ_BYTES = 64 * 1024;

    @Mixin
    SchemaOptions schemaOptions = new SchemaOptions();

    @Mixin
    ReplyToOption replyTo = new ReplyToOption();

    @Mixin
    FramingOption framing = new FramingOption();

    @Option(names = "--text", description = "Print values in DSS's print form instead.")
    boolean text;

    @Option(
            names = "--frames",
            description =
                    "Print each frame as it is, also where a schema gives its values names. dss encode takes these lines.")
    boolean rawFrames;

    @Parameters(arity = "0..1", paramLabel = "FILE", description = "Frames. Default: stdin.")
    @Nullable
    Path file;

    private long frames;

    @Override
    @SuppressWarnings("try") // The progress line only needs closing.
    public void run(Terminal terminal) throws IOException {
        Function<Frame, PayloadSchema> schemas = replyTo.schemas(schemaOptions.schema());
        try (JsonGenerator out = JsonOutput.to(terminal.out());
                InputFile in = new InputFile(terminal, file, out);
                Terminal.Progress progress = terminal.progress(in::progress)) {
            NamedValues named = new NamedValues();
            split(in, frame -> {
                if (!rawFrames && !text && named.writeLines(frame, out)) {
                    frames++;
                    return;
                }
                Message message = schemas.apply(frame)
                        .decode(frame, why -> terminal.note("dss decode: frame " + (frames + 1) + ": " + why));
                if (text) {
                    printText(message, terminal);
                } else {
                    message.writeLine(out);
                }
                frames++;
            });
        }
    }

    private void split(InputFile in, FrameSink sink) throws IOException {
        FrameDecoder<Frame> decoder = new FrameDecoder<>(Topic.frames(), framing.options());
        byte[] bytes = new byte[READ_BYTES];
        try {
            for (int count = in.read(bytes); count >= 0; count = in.read(bytes)) {
                ByteBuf chunk = Unpooled.wrappedBuffer(bytes, 0, count);
                for (Frame frame = decoder.next(chunk); frame != null; frame = decoder.next(chunk)) {
                    sink.accept(frame);
                }
            }
            for (Frame frame = decoder.finish(); frame != null; frame = decoder.finish()) {
                sink.accept(frame);
            }
        } catch (DssException e) {
            String cure = frames == 0 ? "; check that the input is whole, and that --framing fits it" : "";
            throw new Failure(in.name() + ", frame " + (frames + 1) + ", " + e.getMessage() + cure, e);
        }
    }

    private static void printText(Message message, Terminal terminal) throws IOException {
        for (String lines : message.printForm()) {
            terminal.out().write((lines.endsWith("\n") ? lines : lines + "\n").getBytes(StandardCharsets.UTF_8));
        }
    }

    private interface FrameSink {
        void accept(Frame frame) throws IOException;
    }
}
