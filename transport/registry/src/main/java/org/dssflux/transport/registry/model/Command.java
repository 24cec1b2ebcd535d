package org.dssflux.transport.registry.model;

import java.util.List;
import java.util.Objects;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.codec.value.ProcessName;

/** One step of a request that changes the registry. A step that fails changes nothing. */
public sealed interface Command {
    /**
     * Writes entries into each container that the selector's tokens match. If none does, it creates one
     * with those tokens, or fails with NOT_FOUND if there are no tokens. The selector's keys play no part.
     */
    static Command put(Selector selector, KeyValue... entries) {
        return new Put(selector, List.of(entries));
    }

    /**
     * Deletes the listed keys; with no keys, the matching containers; with no tokens either, <b>the whole
     * segment</b>. An unknown segment is BAD_PARAM.
     */
    static Command delete(Selector selector) {
        return new Delete(selector);
    }

    /**
     * Adds 1 to each entry with a listed key. No key is BAD_PARAM. No matching container, or one without the key, is
     * NOT_FOUND. A value that is no integer, or the greatest of its type, is UNSUPPORTED. See also
     * {@link AddressMode#UNCHECKED}.
     */
    static Command increment(Selector selector) {
        return new Increment(selector);
    }

    /** Subtracts 1 as {@link #increment} adds it. */
    static Command decrement(Selector selector) {
        return new Decrement(selector);
    }

    /**
     * Fails with CONFLICT, and so stops the request, unless the newest selected entry has this revision.
     * Revision 0 requires that there is none.
     */
    static Command require(Selector selector, long revision) {
        return new Require(selector, revision);
    }

    /** Deletes the segment {@code orte-job-JOBID}, or fails with BAD_PARAM. */
    static Command cleanupJob(long jobid) {
        return delete(Selector.of("orte-job-" + jobid));
    }

    /**
     * Ends the subscriptions and triggers of a process, and deletes the first container with the token
     * {@code 0.JOBID.VPID} from its job's segment. No such segment is BAD_PARAM; no such container, NOT_FOUND.
     */
    static Command cleanupProcess(ProcessName process) {
        return new CleanupProcess(process);
    }

    /** Registers a subscription and triggers, and links it to each of them. */
    static Command subscribe(Subscription subscription, Trigger... triggers) {
        return subscribe(List.of(subscription), List.of(triggers));
    }

    /** Registers subscriptions and triggers, and links each of the former to each of the latter. */
    static Command subscribe(List<Subscription> subscriptions, List<Trigger> triggers) {
        return new Subscribe(subscriptions, triggers);
    }

    /** Leaves the subscription that the caller registered under this id, or fails with NOT_FOUND. */
    static Command unsubscribe(int id) {
        return new Unsubscribe(id);
    }

    /**
     * Leaves the trigger that the caller registered under this id, or fails with NOT_FOUND. The last to leave
     * removes it, and the linked subscriptions that start or end with it.
     */
    static Command cancelTrigger(int id) {
        return new CancelTrigger(id);
    }

    /** Asks for a PROGRESS notification, which arrives after all that this and earlier requests caused. */
    static Command progress() {
        return new Progress();
    }

    /**
     * See {@link Command#put}.
     *
     * @param selector where, and how
     * @param entries what, in order
     */
    record Put(Selector selector, List<KeyValue> entries) implements Command {
        /** Copies the list, and refuses a null key or text that is no DSS string. */
        public Put {
            Objects.requireNonNull(selector, "selector");
            entries = Checks.entries(entries);
        }

        /** Leaves out hidden values. */
        @Override
        public String toString() {
            boolean hidden = selector.modes().contains(AddressMode.HIDDEN);
            return "Put[selector=" + selector + ", entries="
                    + (hidden ? entries.stream().map(KeyValue::key).toList() : entries) + "]";
        }
    }

    /**
     * See {@link Command#delete}.
     *
     * @param selector what to delete
     */
    record Delete(Selector selector) implements Command {}

    /**
     * See {@link Command#increment}.
     *
     * @param selector the counters
     */
    record Increment(Selector selector) implements Command {}

    /**
     * See {@link Command#decrement}.
     *
     * @param selector the counters
     */
    record Decrement(Selector selector) implements Command {}

    /**
     * See {@link Command#require}.
     *
     * @param selector the entries
     * @param revision that of the newest, or 0
     */
    record Require(Selector selector, long revision) implements Command {}

    /**
     * See {@link Command#cleanupProcess}.
     *
     * @param process the one that has ended
     */
    record CleanupProcess(ProcessName process) implements Command {}

    /**
     * See {@link Command#subscribe(List, List)}.
     *
     * @param subscriptions registered first
     * @param triggers registered next
     */
    record Subscribe(List<Subscription> subscriptions, List<Trigger> triggers) implements Command {
        /** Copies the lists. */
        public Subscribe {
            subscriptions = List.copyOf(subscriptions);
            triggers = List.copyOf(triggers);
        }
    }

    /**
     * See {@link Command#unsubscribe}.
     *
     * @param id the caller's id for the subscription
     */
    record Unsubscribe(int id) implements Command {}

    /**
     * See {@link Command#cancelTrigger}.
     *
     * @param id the caller's id for the trigger
     */
    record CancelTrigger(int id) implements Command {}

    /** See {@link Command#progress}. */
    record Progress() implements Command {}
}
