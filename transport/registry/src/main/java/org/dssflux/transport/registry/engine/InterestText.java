package org.dssflux.transport.registry.engine;

import static org.dssflux.transport.registry.engine.Dumper.lines;
import static org.dssflux.transport.registry.engine.Dumper.numbered;
import static org.dssflux.transport.registry.model.Subscription.Action.ADD_ENTRY;
import static org.dssflux.transport.registry.model.Subscription.Action.DELETE_AFTER_TRIG;
import static org.dssflux.transport.registry.model.Subscription.Action.DEL_ENTRY;
import static org.dssflux.transport.registry.model.Subscription.Action.PRE_EXISTING;
import static org.dssflux.transport.registry.model.Subscription.Action.STARTS_AFTER_TRIG;
import static org.dssflux.transport.registry.model.Subscription.Action.VALUE_CHG_FRM;
import static org.dssflux.transport.registry.model.Subscription.Action.VALUE_CHG_TO;
import static org.dssflux.transport.registry.model.Trigger.Action.AT_LEVEL;
import static org.dssflux.transport.registry.model.Trigger.Action.CMP_LEVELS;
import static org.dssflux.transport.registry.model.Trigger.Action.INCLUDE_TRIG_CNTRS;
import static org.dssflux.transport.registry.model.Trigger.Action.ONE_SHOT;

import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.dssflux.transport.registry.model.AddressMode;
import org.dssflux.transport.registry.model.Entry;
import org.dssflux.transport.registry.model.Selector;
import org.dssflux.transport.registry.model.Subscription;
import org.jspecify.annotations.Nullable;

/** Subscriptions and triggers in the words of Open MPI 1.2's dumps. */
final class InterestText {
    private static final List<AddressMode> TOKEN_MODES = List.of(
            AddressMode.TOKENS_NOT,
            AddressMode.TOKENS_AND,
            AddressMode.TOKENS_OR,
            AddressMode.TOKENS_XAND,
            AddressMode.TOKENS_XOR);
    private static final List<AddressMode> KEY_MODES = List.of(
            AddressMode.KEYS_NOT,
            AddressMode.KEYS_AND,
            AddressMode.KEYS_OR,
            AddressMode.KEYS_XAND,
            AddressMode.KEYS_XOR);

    private final Timeline.Pin pin;
    private final UnaryOperator<String> escape;

    InterestText(Timeline.Pin pin, UnaryOperator<String> escape) {
        this.pin = pin;
        this.escape = escape;
    }

    Walk<DumpLine> subscription(LiveSubscription subscription) {
        String name = subscription.name;
        boolean active = subscription.active.at(pin);
        return Walk.concat(List.of(
                lines(
                        () -> "\nSubscription " + subscription.slot + ": "
                                + (name == null ? "UNNAMED" : "name " + escape.apply(name)) + " idtag "
                                + subscription.serial,
                        () -> active ? "\tSubscription ACTIVE" : "\tSubscription INACTIVE",
                        // What a trigger ends is gone before the next request, a dump included.
                        () -> "\tSubscription NOT scheduled for cleanup",
                        () -> "\tList of requestors for this subscription:"),
                subscription
                        .requestors
                        .treeAt(pin)
                        .walk()
                        .map(requestor -> () -> "\t\tRequestor: " + requestor.recipient.session.who()
                                + " @ subscription id " + requestor.id),
                lines(() -> "\tActions:"),
                actions(subscription.actions),
                lines(() -> "\n\tData covered by this subscription"),
                Walk.over(subscription.selectors).flatMap(this::selector)));
    }

    private Walk<DumpLine> selector(Selector selector) {
        return Walk.concat(List.of(
                lines(() -> "\t\tData on segment " + escape.apply(selector.segment())),
                names("Token", selector.tokens()),
                modes(selector, TOKEN_MODES, AddressMode.TOKENS_AND),
                names("Key", selector.keys()),
                modes(selector, KEY_MODES, AddressMode.KEYS_OR)));
    }

    private static Walk<DumpLine> actions(Set<Subscription.Action> actions) {
        boolean both = actions.contains(VALUE_CHG_TO) && actions.contains(VALUE_CHG_FRM);
        List<Subscription.Action> rest = Stream.of(
                        VALUE_CHG_TO,
                        VALUE_CHG_FRM,
                        DEL_ENTRY,
                        ADD_ENTRY,
                        PRE_EXISTING,
                        STARTS_AFTER_TRIG,
                        DELETE_AFTER_TRIG)
                .skip(both ? 2 : 0)
                .filter(actions::contains)
                .toList();
        return (both ? lines(() -> "\t\tORTE_GPR_NOTIFY_VALUE_CHG") : lines())
                .then(() -> Walk.over(rest).map(action -> () -> "\t\tORTE_GPR_NOTIFY_" + action));
    }

    private Walk<DumpLine> names(String title, List<String> names) {
        String noun = title.toLowerCase(Locale.ROOT);
        return Walk.concat(List.of(
                lines(() -> names.isEmpty()
                        ? "\t\tNULL " + noun + " (wildcard)"
                        : "\t\tNumber of " + noun + "s: " + names.size()),
                Walk.over(names).map(name -> () -> "\t\t\t" + title + ": " + escape.apply(name)),
                lines(() -> "\t\t" + title + " addressing mode:\n")));
    }

    private static Walk<DumpLine> modes(Selector selector, List<AddressMode> family, AddressMode otherwise) {
        List<AddressMode> given =
                family.stream().filter(selector.modes()::contains).toList();
        return Walk.over(given.isEmpty() ? List.of(otherwise) : given)
                .map(mode -> () -> "\t\t\tORTE_GPR_" + mode + "\n");
    }

    Walk<DumpLine> trigger(LiveTrigger trigger) {
        String name = trigger.name;
        int count = trigger.requestors.treeAt(pin).size();
        Iterator<Requestor> requestors = trigger.requestors.treeAt(pin).iterator();
        Requestor master = trigger.master.at(pin).orElse(null);
        return Walk.concat(List.of(
                lines(
                        () -> "\nData for trigger " + trigger.slot,
                        () -> name == null ? "\tNOT a named trigger" : "\ttrigger name: " + escape.apply(name),
                        () -> "\t" + count + " requestors attached to this trigger"),
                numbered(count, i -> {
                    Requestor requestor = requestors.next();
                    return lines(() -> "\t\tRequestor " + (i + 1) + ": " + tag(requestor));
                }),
                lines(() -> master == null ? "\tNO MASTER registered" : "\tTRIGGER MASTER: " + tag(master)),
                Walk.over(List.of(ONE_SHOT, AT_LEVEL, CMP_LEVELS, INCLUDE_TRIG_CNTRS))
                        .filter(trigger.actions::contains)
                        .map(action -> () -> "\tORTE_GPR_TRIG_" + action),
                lines(() -> "\tONE SHOT HAS NOT FIRED"),
                counters(trigger),
                links(trigger.links.treeAt(pin))));
    }

    private Walk<DumpLine> links(SlotTree<LiveTrigger.Link> links) {
        int count = links.size();
        return count == 0
                ? lines()
                : lines(() -> "\tTrigger has " + count + " subscriptions attached to it")
                        .then(() -> links.walk().flatMap(link -> subscription(link.subscription)));
    }

    private Walk<DumpLine> counters(LiveTrigger trigger) {
        boolean levels = trigger.actions.contains(AT_LEVEL);
        List<Optional<Entry>> readings = trigger.readings.at(pin);
        return lines(() ->
                        "\tTrigger monitoring " + readings.size() + " counters for " + (levels ? "level" : "compare"))
                .then(() -> numbered(
                        readings.size(),
                        i -> counter(
                                i,
                                trigger.counters.get(i),
                                levels,
                                readings.get(i).orElse(null))));
    }

    private Walk<DumpLine> counter(
            int number, LiveTrigger.Counter counter, boolean withLevel, @Nullable Entry reading) {
        LiveTrigger.Place place = counter.place();
        return Walk.concat(List.of(
                lines(() -> "\t\tCounter: " + number + "\tSegment: " + escape.apply(place.segment()) + "\tName: "
                        + escape.apply(place.key())),
                withLevel
                        ? lines(
                                () -> "\t\tTrigger Level:",
                                () -> ValueText.of("\t\t\t", ValueText.plain(counter.level()), escape))
                        : lines(),
                lines(() -> "\t\tCurrent Value:", () -> ValueText.of("\t\t\t", reading, escape))));
    }

    private static String tag(Requestor requestor) {
        return requestor.recipient.session.who() + "@idtag " + requestor.id;
    }
}
