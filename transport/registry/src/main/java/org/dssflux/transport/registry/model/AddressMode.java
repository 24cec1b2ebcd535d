package org.dssflux.transport.registry.model;

/**
 * How a {@link Selector} matches, and how a put through it writes. With no {@code TOKENS_} mode, tokens
 * match by AND; with no {@code KEYS_} mode, keys match by OR. Where several are given, OR and XOR beat XAND
 * and AND, and XAND beats AND; OR together with XAND or XOR is refused.
 */
public enum AddressMode {
    /** The container has all of the tokens. */
    TOKENS_AND,
    /** The container has at least one of the tokens. */
    TOKENS_OR,
    /** The container has all of the tokens and no other. */
    TOKENS_XAND,
    /** The container has no other token. */
    TOKENS_XOR,
    /** The opposite of the token test. No tokens still match every container. */
    TOKENS_NOT,
    /** The container has all of the keys. */
    KEYS_AND,
    /** The container has at least one of the keys. */
    KEYS_OR,
    /** The container has all of the keys and no other. */
    KEYS_XAND,
    /** The container has no other key. */
    KEYS_XOR,
    /** The opposite of the key test, which is AND unless given. Only listed keys are ever returned. */
    KEYS_NOT,
    /** Results leave out the segment's name and the tokens. */
    STRIPPED,
    /** A put skips a key that the container already has, unless it also overwrites. */
    NO_DUPLICATE,
    /** A put replaces the entries that have the same key, instead of adding one more. */
    OVERWRITE,
    /**
     * What a put writes is deleted when the writer's session ends, along with any container that this
     * leaves empty. A session outlives a lost connection.
     */
    EPHEMERAL,
    /**
     * What a put writes shows only its size in dumps, listings and {@code toString}. This keeps it off
     * screens and out of logs; any client can still read it. Later puts to the key are hidden too, until it is deleted.
     */
    HIDDEN,
    /** Counts as Open MPI did: a counter wraps at its type's width, and an increment skips a missing key. */
    UNCHECKED
}
