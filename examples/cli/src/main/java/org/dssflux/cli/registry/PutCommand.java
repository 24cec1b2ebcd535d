package org.dssflux.cli.registry;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dssflux.cli.shell.Failure;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.cli.shell.Whole;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.codec.value.Text;
import org.dssflux.transport.registry.RegistryClient;
import org.dssflux.transport.registry.model.AddressMode;
import org.dssflux.transport.registry.model.Command;
import org.dssflux.transport.registry.model.Selector;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import reactor.core.publisher.Flux;

@CommandLine.Command(
        name = "put",
        description = "Write entries into a container, creating it if need be, and print the new revision.",
        footer = "  dss registry put reg.uri nodes -t n1 -t rack1 state=up")
final class PutCommand extends ClientCommand {
    private static final int MAX_INPUT_BYTES = 16 << 20;
    private static final Pattern LINE_END = Pattern.compile("\r?\n");

    enum Present {
        REPLACE,
        ADD,
        SKIP
    }

    @Parameters(index = "1", paramLabel = "SEGMENT", description = "The segment.")
    String segment = "";

    @Parameters(
            index = "2..*",
            arity = "1..*",
            paramLabel = "KEY=VALUE",
            description = "The entries, or - to read them from stdin, one a line.")
    List<String> entries = new ArrayList<>();

    @Mixin
    final Address address = new Address();

    @Mixin
    final Assignments assignments = new Assignments();

    @Option(
            names = "--if-present",
            paramLabel = "ACTION",
            description = "For a key that is there: replace its entries (the default), add another, or skip it.")
    Present present = Present.REPLACE;

    @Option(
            names = "--if-revision",
            paramLabel = "REVISION",
            converter = Whole.NotNegative.class,
            description =
                    "Fail unless the newest entry with any of the keys has this revision; 0 requires that there is none.")
    @Nullable
    Long revision;

    @Option(names = "--ephemeral", description = "Keep running, and keep the entries only for that long.")
    boolean ephemeral;

    @Option(
            names = "--hidden",
            description = "Show only the values' size, except to a get or watch that names the key."
                    + " Other users can see a command's arguments, so give a secret on stdin.")
    boolean hidden;

    @Override
    Consumer<RegistryClient> prepare(Terminal terminal) {
        List<String> texts = entries.equals(List.of("-")) ? linesOfStdin(terminal) : entries;
        KeyValue[] values = hidden ? assignments.parseHidden(texts) : assignments.parse(texts);
        Selector selector = selector(values);
        Command put = Command.put(selector, values);
        Command[] steps =
                revision == null ? new Command[] {put} : new Command[] {Command.require(selector, revision), put};
        return registry -> {
            if (!ephemeral) {
                terminal.println(String.valueOf(registry.execute(steps).block()));
                return;
            }
            Flux<Long> whileAlive =
                    registry.execute(steps).concatWith(registry.onClose().cast(Long.class));
            if (forEach(terminal, whileAlive, written -> terminal.println(written.toString()))) {
                throw new Failure("the server has closed the session, so the entries are gone");
            }
        };
    }

    private static List<String> linesOfStdin(Terminal terminal) {
        try (InputStream in = terminal.open(null)) {
            byte[] bytes = in.readNBytes(MAX_INPUT_BYTES + 1);
            if (bytes.length > MAX_INPUT_BYTES) {
                throw Failure.usage("stdin has more than " + MAX_INPUT_BYTES + " bytes; put fewer entries at a time");
            }
            List<String> lines = LINE_END.splitAsStream(Text.fromBytes(bytes, 0, bytes.length))
                    .filter(line -> !line.isEmpty())
                    .toList();
            if (lines.isEmpty()) {
                throw Failure.usage("stdin has no KEY=VALUE");
            }
            return lines;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Selector selector(KeyValue[] values) {
        List<AddressMode> modes = new ArrayList<>();
        if (present != Present.ADD) {
            modes.add(present == Present.REPLACE ? AddressMode.OVERWRITE : AddressMode.NO_DUPLICATE);
        }
        if (ephemeral) {
            modes.add(AddressMode.EPHEMERAL);
        }
        if (hidden) {
            modes.add(AddressMode.HIDDEN);
        }
        if (address.tokens.isEmpty() && address.match == null) {
            throw Failure.usage("name the container with -t TOKEN, or write into all of them with --match and");
        }
        List<String> keys =
                Stream.of(values).map(value -> String.valueOf(value.key())).toList();
        if (present != Present.ADD && Set.copyOf(keys).size() < keys.size()) {
            throw Failure.usage("a key is given twice; give it once, or keep both values with --if-present add");
        }
        return address.select(segment, keys, Address.Match.XAND).with(modes.toArray(AddressMode[]::new));
    }
}
