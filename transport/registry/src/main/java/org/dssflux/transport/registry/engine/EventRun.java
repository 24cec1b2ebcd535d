package org.dssflux.transport.registry.engine;

import java.util.Arrays;
import java.util.List;

/** Events in the order of their revisions, which many readers share. It only grows. */
final class EventRun extends Held {
    private Event[] events = new Event[1];
    private int size;

    /** The weight of the run and its events. */
    long total = weight;

    long backlog;
    /** While the history has it, no reader is to blame for its memory. */
    boolean isHistory;

    EventRun() {
        super(Weights.ITEM);
    }

    void add(Event event) {
        if (size == events.length) {
            events = Arrays.copyOf(events, 2 * size);
        }
        events[size++] = event;
        total += event.weight;
        backlog += event.backlog();
    }

    Event get(int index) {
        return events[index];
    }

    int size() {
        return size;
    }

    /** Returns the events so far, in a list that later ones do not change. */
    @Override
    List<Event> contents() {
        return Arrays.asList(events).subList(0, size);
    }

    @Override
    public long burden() {
        return isHistory ? 0 : total;
    }
}
