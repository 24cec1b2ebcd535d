package org.dssflux.codec.form;

import java.util.List;
import java.util.function.Predicate;

/** A sealed interface: one of some named forms, or null. */
public final class Cases extends Definition {
    /** One case. {@code test} tells whether a value is of it. */
    record Case(Label label, Form form, Predicate<Object> test) {}

    private List<Case> cases = List.of();

    Cases(String name) {
        super(name);
    }

    void define(List<Case> all) {
        label(all.stream().map(Case::label).toList());
        cases = List.copyOf(all);
    }

    List<Case> cases() {
        return cases;
    }

    /** A record counts as a level by itself. Any other case must be counted, or a peer's schema could nest without one. */
    boolean isRecordAt(int index) {
        return formAt(index).onWire() instanceof Product;
    }

    /** Returns the form of one case. */
    public Form formAt(int index) {
        return cases.get(index).form();
    }
}
