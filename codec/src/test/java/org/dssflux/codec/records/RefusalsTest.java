package org.dssflux.codec.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dssflux.codec.Streams.LENGTH;
import static org.dssflux.codec.Streams.hex;
import static org.dssflux.codec.buffer.DssTypes.INT32;
import static org.dssflux.codec.buffer.DssTypes.STRING;
import static org.dssflux.codec.records.Trips.COMPACT;
import static org.dssflux.codec.records.Trips.across;

import java.math.BigInteger;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dssflux.codec.Default;
import org.dssflux.codec.Formerly;
import org.dssflux.codec.Streams;
import org.dssflux.codec.buffer.Derivation;
import org.dssflux.codec.buffer.DssCodec;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.buffer.DssType;
import org.dssflux.codec.buffer.Encoding;
import org.dssflux.codec.buffer.MessageCodec;
import org.dssflux.codec.buffer.Schema;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.Topic;
import org.dssflux.fixtures.Zoo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Types, values and bytes that cannot be carried, and how each is told. */
@SuppressWarnings({"NullOptional", "UnusedMethod"}) // Null is a value here, and only the codec calls some constructors.
class RefusalsTest {
    record Link(URI target) {}

    record Page(List<Link> links, int size) {}

    @Test
    void anUnsupportedComponentFailsWhenTheTopicIsMade() {
        record Loose(Map<String, Object> extras) {}
        record Sorted(TreeMap<String, String> names) {}
        record Wrong(@Default("many") int count) {}
        record Twice(int price, @Formerly("price") int cost) {}

        assertThatThrownBy(() -> Topic.of("pages", Page.class))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("Page.links[].target: java.net.URI")
                .hasMessageContaining("withCodec(URI.class, codec)");
        assertThatThrownBy(() -> Topic.of("t", Loose.class)).hasMessageContaining("Loose.extras[].value: it is Object");
        assertThatThrownBy(() -> Topic.of("t", Zoo.Box.class))
                .hasMessageContaining("Box.value: it is Object, or a generic type");
        assertThatThrownBy(() -> Topic.of("t", Sorted.class))
                .hasMessageContaining("Sorted.names")
                .hasMessageContaining("a List, a Set or a Map");
        assertThatThrownBy(() -> Topic.of("t", Wrong.class))
                .hasMessageContaining("Wrong.count: its default \"many\" is no int");
        assertThatThrownBy(() -> Topic.of("t", Twice.class))
                .hasMessageContaining("the name price stands twice in Twice");
        assertThatThrownBy(() -> Topic.of("t", Endless.class)).hasMessageContaining("Endless.nest.deeper.deeper");
        assertThatThrownBy(() -> Topic.of("a\nb", String.class)).hasMessageContaining("a\\x0ab");
    }

    record Nest<T>(Nest<List<T>> deeper) {}

    record Endless(Nest<String> nest) {}

    @ParameterizedTest
    @EnumSource
    void aUserGivesACodecForAnyOtherType(Encoding encoding) {
        record Smaller(int size) {}
        DssCodec<URI> custom = DssType.custom(
                151, "uri", (out, uri) -> out.write(STRING, uri.toString()), in -> URI.create(in.read(STRING)));
        Page page = new Page(List.of(new Link(URI.create("urn:a")), new Link(null)), 2);

        for (DssCodec<URI> uris : List.of(STRING.map(URI::create, URI::toString), custom)) {
            MessageCodec<Page> pages =
                    Derivation.defaults().withCodec(URI.class, uris).of(Page.class);

            assertThat(across(pages, page, pages, encoding)).isEqualTo(page);
            assertThat(across(pages, page, MessageCodec.of(Smaller.class), encoding))
                    .isEqualTo(new Smaller(2));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aValueThatItsConstructorRefusesNamesItsPlace(Encoding encoding) {
        record Line(double price) {
            Line {
                if (price < 0) {
                    throw new IllegalArgumentException("negative");
                }
            }
        }
        record Order(List<Line> lines) {}
        Zoo.Order sent = new Zoo.Order(null, null, List.of(new Zoo.Line("a", 1, 1), new Zoo.Line("b", 1, -1)), null);

        assertThatThrownBy(() -> across(sent, Order.class, encoding))
                .isInstanceOf(DssFormatException.class)
                .hasMessageContaining("a valid Order.lines[1],")
                .hasRootCauseMessage("negative");
    }

    @ParameterizedTest
    @EnumSource
    void badBytesNameTheirPlace(Encoding encoding) {
        record Order(List<Zoo.Line> lines) {}
        Topic<Order> orders = Topic.of("orders", Order.class);
        FrameOptions options = LENGTH.withEncoding(encoding);
        byte[] whole =
                Streams.encode(List.of(new Order(Collections.nCopies(4, new Zoo.Line("a", 1, 1)))), orders, options);
        byte[] cut = ByteBuffer.wrap(Arrays.copyOf(whole, whole.length - 1))
                .putInt(0, whole.length - 5)
                .array();

        assertThatThrownBy(() -> Trips.decode(cut, orders, options))
                .isInstanceOf(DssFormatException.class)
                .hasMessageEndingWith(", in Order.lines[3].price");
    }

    @ParameterizedTest
    @EnumSource
    void aCycleAndTooDeepAValueFailAtTheWriter(Encoding encoding) {
        Zoo.Tree loop = new Zoo.Tree("root", new ArrayList<>(), null, null);
        loop.children().add(new Zoo.Tree("child", null, null, loop));
        Zoo.Tree chain = Stream.iterate((Zoo.Tree) null, next -> new Zoo.Tree("", null, null, next))
                .skip(100)
                .findFirst()
                .orElseThrow();

        assertThatThrownBy(() -> across(loop, Zoo.Tree.class, encoding))
                .hasMessage("a value that contains itself cannot be written, in Tree.children[0].next");
        assertThat(across(chain, Zoo.Tree.class, encoding)).isEqualTo(chain);
        assertThatThrownBy(() -> across(new Zoo.Tree("", null, null, chain), Zoo.Tree.class, encoding))
                .hasMessageContaining("nested at most 100 deep")
                .hasMessageContaining("Tree.next.next");

        Topic<Zoo.Tree> trees = Topic.of("trees", Zoo.Tree.class);
        FrameOptions options = LENGTH.withEncoding(encoding);
        assertThatThrownBy(() ->
                        Trips.decode(Streams.encode(List.of(chain), trees, options), trees, options.withMaxDepth(99)))
                .hasMessageContaining("nested at most 99 deep");
    }

    @Test
    void bigNumbersAreBoundedAtBothEnds() {
        assertThatThrownBy(() -> MessageCodec.of(Zoo.Big.class)
                        .toBytes(new Zoo.Big(null, BigInteger.ONE.shiftLeft(400_000), null)))
                .hasMessage("expected a number of at most 100000 digits, found a longer one, in Big.whole");
        // No UUID, no whole number, and a decimal of 1 with a scale of 2^31 - 1.
        assertThatThrownBy(() -> Trips.decode(
                        hex("0000000b 01 00 00 01 01 01 feffffff0f"), Topic.of("t", Zoo.Big.class), COMPACT))
                .hasMessageEndingWith("expected a scale of at most 100000 digits, found 2147483647, in Big.decimal");
    }

    @Test
    void aCountIsBackedByBytesAndByTheLimitOnHeap() {
        record Names(List<String> names) {}
        Topic<Names> topic = Topic.of("t", Names.class);
        byte[] many = Streams.encode(List.of(new Names(Collections.nCopies(100_000, "a"))), topic, COMPACT);

        assertThatThrownBy(() -> Trips.decode(hex("00000007 01 01 ffffffff07"), topic, COMPACT))
                .hasMessageContaining("2147483647 more bytes");
        assertThatThrownBy(() -> Trips.decode(many, topic, COMPACT.withMaxDecodedBytes(1_000_000)))
                .hasMessageContaining("once decoded");
    }

    record Point(int x, int y) {}

    record Points(Set<Point> points) {}

    @ParameterizedTest
    @EnumSource
    void keysThatWereChosenToCollideAreRefusedAndOrdinaryOnesAreNot(Encoding encoding) {
        Set<Point> square = IntStream.range(0, 40_000)
                .mapToObj(i -> new Point(i / 200, i % 200))
                .collect(Collectors.toSet());
        Set<Point> colliding = Collections.newSetFromMap(new IdentityHashMap<>());
        IntStream.range(0, 20_000).forEach(i -> colliding.add(new Point(i, -31 * i)));
        Set<Point> repeated = Collections.newSetFromMap(new IdentityHashMap<>());
        repeated.addAll(List.of(new Point(1, 1), new Point(1, 1)));

        assertThat(across(new Points(square), Points.class, encoding).points().equals(square))
                .isTrue();
        assertThatThrownBy(() -> across(new Points(colliding), Points.class, encoding))
                .hasMessageContaining("too many that share one");
        assertThatThrownBy(() -> across(new Points(repeated), Points.class, encoding))
                .hasMessageEndingWith("an earlier one, in Points.points[1]");
    }

    @ParameterizedTest
    @EnumSource
    void setsInsideSetsShareOneBoundOnCollisions(Encoding encoding) {
        record Nested(Set<Set<Set<Integer>>> sets) {}
        Set<Set<Set<Integer>>> outer = Collections.newSetFromMap(new IdentityHashMap<>());
        for (int last = 100; last < 200; last++) {
            outer.add(IntStream.concat(IntStream.range(1, 100), IntStream.of(last))
                    .mapToObj(i -> Set.of(i, -i))
                    .collect(Collectors.toSet()));
        }

        assertThatThrownBy(() -> across(new Nested(outer), Nested.class, encoding))
                .hasMessageContaining("too many that share one");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "A(",
                "A(a:int32",
                "A(a:int32,a:int32)",
                "A(a:@0)",
                "A(a:@1?)",
                "A(a:B())",
                "A(a:list<B()>)",
                "A(a:java.lang.Runtime)",
                "array<string>",
                "A(a:'\u001b')",
                "A(a b:int32)",
                "int32??",
                "list<list<list<list<list<list<list<list<list<int32>>>>>>>>>"
            })
    void whatIsNoSchemaIsRefused(String text) {
        assertThatThrownBy(() -> Schema.parse(text))
                .isInstanceOf(IllegalArgumentException.class)
                .message()
                .doesNotContain("\u001b");
    }

    @Test
    void theDeepestSchemaFitsTheStack() {
        String deepest = "A(a:".repeat(255) + "int32" + ")".repeat(255);

        assertThatThrownBy(() -> Schema.parse("A(a:" + deepest + ")")).hasMessageContaining("nested at most 256 deep");
        assertThatThrownBy(() -> Trips.decode(
                        hex("00000002 01 00"),
                        Topic.of("t", Zoo.Empty.class),
                        COMPACT.withWriterSchema(Schema.parse(deepest))))
                .hasMessageContaining("nested at most 100 deep");
        assertThatThrownBy(() -> Streams.encode(List.of(1), Topic.of(200, INT32), COMPACT))
                .hasMessageContaining("have a compact form, not int32");
    }
}
