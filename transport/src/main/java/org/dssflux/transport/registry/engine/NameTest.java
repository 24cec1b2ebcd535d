package org.dssflux.transport.registry.engine;

import static org.dssflux.transport.registry.model.Status.BAD_PARAM;

import java.util.Set;
import org.dssflux.transport.registry.model.Mode;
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
        Set<Mode> modes = selector.modes();
        Rule rule = rule(modes, Mode.TOKENS_OR, Mode.TOKENS_XAND, Mode.TOKENS_XOR, Rule.AND);
        return new NameTest(Names.set(selector.tokens()), rule, modes.contains(Mode.TOKENS_NOT));
    }

    static NameTest ofKeys(Selector selector) {
        Set<Mode> modes = selector.modes();
        boolean negated = modes.contains(Mode.KEYS_NOT);
        Rule otherwise = negated || modes.contains(Mode.KEYS_AND) ? Rule.AND : Rule.OR;
        Rule rule = rule(modes, Mode.KEYS_OR, Mode.KEYS_XAND, Mode.KEYS_XOR, otherwise);
        return new NameTest(Names.set(selector.keys()), rule, negated);
    }

    private static Rule rule(Set<Mode> modes, Mode or, Mode xand, Mode xor, Rule otherwise) {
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
