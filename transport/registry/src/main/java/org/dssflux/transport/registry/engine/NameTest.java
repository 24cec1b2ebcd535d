package org.dssflux.transport.registry.engine;

import static org.dssflux.transport.registry.model.RegistryException.Reason.BAD_PARAM;

import java.util.Set;
import org.dssflux.transport.registry.model.AddressMode;
import org.dssflux.transport.registry.model.RegistryException;
import org.dssflux.transport.registry.model.Selector;

/** The one test that serves tokens and keys: the names asked for against those that a container has. */
record NameTest(Set<String> names, Rule rule, boolean negated) {
    enum Rule {
        AND,
        OR,
        XAND,
        XOR
    }

    static NameTest ofTokens(Selector selector) {
        Set<AddressMode> modes = selector.modes();
        Rule rule = rule(modes, AddressMode.TOKENS_OR, AddressMode.TOKENS_XAND, AddressMode.TOKENS_XOR, Rule.AND);
        return new NameTest(Names.set(selector.tokens()), rule, modes.contains(AddressMode.TOKENS_NOT));
    }

    static NameTest ofKeys(Selector selector) {
        Set<AddressMode> modes = selector.modes();
        boolean negated = modes.contains(AddressMode.KEYS_NOT);
        Rule otherwise = negated || modes.contains(AddressMode.KEYS_AND) ? Rule.AND : Rule.OR;
        Rule rule = rule(modes, AddressMode.KEYS_OR, AddressMode.KEYS_XAND, AddressMode.KEYS_XOR, otherwise);
        return new NameTest(Names.set(selector.keys()), rule, negated);
    }

    private static Rule rule(
            Set<AddressMode> modes, AddressMode or, AddressMode xand, AddressMode xor, Rule otherwise) {
        Rule exclusive = modes.contains(xor) ? Rule.XOR : modes.contains(xand) ? Rule.XAND : null;
        if (!modes.contains(or)) {
            return exclusive == null ? otherwise : exclusive;
        }
        if (exclusive != null) {
            throw new RegistryException(BAD_PARAM, or + " cannot be combined with " + xand + " or " + xor);
        }
        return Rule.OR;
    }

    boolean isWildcard() {
        return names.isEmpty();
    }

    /** Tells whether a container can pass only by having one of the names, so that an index finds it. */
    boolean isIndexed() {
        return !negated && !isWildcard();
    }

    boolean needsAll() {
        return rule == Rule.AND || rule == Rule.XAND;
    }

    boolean passes(Set<String> present) {
        Set<String> fewer = present.size() < names.size() ? present : names;
        Set<String> more = present.size() < names.size() ? names : present;
        int shared = 0;
        for (String name : fewer) {
            shared += more.contains(name) ? 1 : 0;
        }
        return passes(shared, shared == present.size());
    }

    boolean passes(int shared, boolean nothingElse) {
        boolean holds = switch (rule) {
            case AND -> shared == names.size();
            case OR -> shared > 0;
            case XAND -> shared == names.size() && nothingElse;
            case XOR -> shared > 0 && nothingElse;
        };
        return isWildcard() || holds != negated;
    }
}
