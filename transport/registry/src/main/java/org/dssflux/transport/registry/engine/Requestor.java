package org.dssflux.transport.registry.engine;

/** A recipient's share in a subscription or trigger, under an id of its choice. */
final class Requestor extends Slots.Item {
    final Recipient recipient;
    final int id;
    final Interest interest;

    Requestor(Recipient recipient, int id, Interest interest) {
        this.recipient = recipient;
        this.id = id;
        this.interest = interest;
    }
}
