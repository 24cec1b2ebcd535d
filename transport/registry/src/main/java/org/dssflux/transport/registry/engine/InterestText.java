package org.dssflux.transport.registry.engine;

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

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.dssflux.transport.registry.model.AddressMode;
import org.dssflux.transport.registry.model.Selector;
import org.dssflux.transport.registry.model.Subscription;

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

    private final Store store;
    private final UnaryOperator<String> escape;
    private final Consumer<String> out;

    InterestText(Store store, UnaryOperator<String> escape, Consumer<String> out) {
        this.store = store;
        this.escape = escape;
        this.out = out;
    }

    void subscription(LiveSubscription subscription) {
        String name = subscription.name == null ? "UNNAMED" : "name " + escape.apply(subscription.name);
        out.accept("\nSubscription " + subscription.slot + ": " + name + " idtag " + subscription.serial);
        out.accept(subscription.active ? "\tSubscription ACTIVE" : "\tSubscription INACTIVE");
        // What a trigger ends is gone before the next request, a dump included.
        out.accept("\tSubscription NOT scheduled for cleanup");
        out.accept("\tList of requestors for this subscription:");
        for (Requestor requestor : subscription.requestors.list()) {
            out.accept("\t\tRequestor: " + requestor.recipient.session.who() + " @ subscription id " + requestor.id);
        }
        out.accept("\tActions:");
        actions(subscription.actions);
        out.accept("\n\tData covered by this subscription");
        for (Selector selector : subscription.selectors) {
            out.accept("\t\tData on segment " + escape.apply(selector.segment()));
            names("Token", selector.tokens());
            modes(selector, TOKEN_MODES, AddressMode.TOKENS_AND);
            names("Key", selector.keys());
            modes(selector, KEY_MODES, AddressMode.KEYS_OR);
        }
    }

    private void actions(Set<Subscription.Action> actions) {
        boolean both = actions.contains(VALUE_CHG_TO) && actions.contains(VALUE_CHG_FRM);
        if (both) {
            out.accept("\t\tORTE_GPR_NOTIFY_VALUE_CHG");
        }
        Stream.of(VALUE_CHG_TO, VALUE_CHG_FRM, DEL_ENTRY, ADD_ENTRY, PRE_EXISTING, STARTS_AFTER_TRIG, DELETE_AFTER_TRIG)
                .skip(both ? 2 : 0)
                .filter(actions::contains)
                .forEach(action -> out.accept("\t\tORTE_GPR_NOTIFY_" + action));
    }

    private void names(String title, List<String> names) {
        String noun = title.toLowerCase(Locale.ROOT);
        out.accept(
                names.isEmpty() ? "\t\tNULL " + noun + " (wildcard)" : "\t\tNumber of " + noun + "s: " + names.size());
        names.forEach(name -> out.accept("\t\t\t" + title + ": " + escape.apply(name)));
        out.accept("\t\t" + title + " addressing mode:\n");
    }

    private void modes(Selector selector, List<AddressMode> family, AddressMode otherwise) {
        List<AddressMode> given =
                family.stream().filter(selector.modes()::contains).toList();
        (given.isEmpty() ? List.of(otherwise) : given).forEach(mode -> out.accept("\t\t\tORTE_GPR_" + mode + "\n"));
    }

    void trigger(LiveTrigger trigger) {
        out.accept("\nData for trigger " + trigger.slot);
        out.accept(trigger.name == null ? "\tNOT a named trigger" : "\ttrigger name: " + escape.apply(trigger.name));
        List<Requestor> requestors = trigger.requestors.list();
        out.accept("\t" + requestors.size() + " requestors attached to this trigger");
        for (int i = 0; i < requestors.size(); i++) {
            out.accept("\t\tRequestor " + (i + 1) + ": " + tag(requestors.get(i)));
        }
        out.accept(trigger.master == null ? "\tNO MASTER registered" : "\tTRIGGER MASTER: " + tag(trigger.master));
        Stream.of(ONE_SHOT, AT_LEVEL, CMP_LEVELS, INCLUDE_TRIG_CNTRS)
                .filter(trigger.actions::contains)
                .forEach(action -> out.accept("\tORTE_GPR_TRIG_" + action));
        out.accept("\tONE SHOT HAS NOT FIRED");
        counters(trigger);
        if (!trigger.links.isEmpty()) {
            out.accept("\tTrigger has " + trigger.links.size() + " subscriptions attached to it");
            trigger.links.list().forEach(link -> subscription(link.subscription));
        }
    }

    private void counters(LiveTrigger trigger) {
        boolean levels = trigger.actions.contains(AT_LEVEL);
        out.accept(
                "\tTrigger monitoring " + trigger.counters.size() + " counters for " + (levels ? "level" : "compare"));
        for (int i = 0; i < trigger.counters.size(); i++) {
            LiveTrigger.Counter counter = trigger.counters.get(i);
            LiveTrigger.Place place = counter.place();
            out.accept("\t\tCounter: " + i + "\tSegment: " + escape.apply(place.segment()) + "\tName: "
                    + escape.apply(place.key()));
            if (levels) {
                out.accept("\t\tTrigger Level:");
                out.accept(ValueText.of("\t\t\t", ValueText.plain(counter.level()), escape));
            }
            out.accept("\t\tCurrent Value:");
            out.accept(ValueText.of("\t\t\t", place.read(store), escape));
        }
    }

    private static String tag(Requestor requestor) {
        return requestor.recipient.session.who() + "@idtag " + requestor.id;
    }
}
