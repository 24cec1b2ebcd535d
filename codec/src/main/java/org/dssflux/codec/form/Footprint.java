package org.dssflux.codec.form;

import java.util.Optional;
import java.util.Set;
import org.dssflux.codec.bridge.Overhead;

/** Estimates the heap that a value takes beyond its bytes, without its records and elements, which are counted as they are read. */
final class Footprint {
    /** A linked entry of a hash table, and its places in the table. */
    static final int ENTRY = 48;

    private static final int TABLE = 136;

    private Footprint() {}

    /** Returns the estimate for a value that is held by reference. */
    static long of(Form form) {
        if (form instanceof Form.Leaf leaf) {
            return leaf.scalar() == Scalar.STRING ? Overhead.STRING : Overhead.WIDE_BOX;
        } else if (form instanceof Form.Maybe maybe) {
            return of(maybe.present());
        } else if (form instanceof Form.Converted converted) {
            return Overhead.OBJECT + of(converted.wire());
        } else if (form instanceof Form.Many many) {
            return many.holder() == Set.class
                    ? TABLE
                    : many.holder() == Optional.class ? Overhead.OBJECT : Overhead.LIST;
        } else if (form instanceof Form.Pairs) {
            return TABLE;
        }
        return form instanceof Definition ? 0 : Overhead.BYTES;
    }

    /** Returns the estimate for a record itself. One without a class is a map. */
    static long ofRecord(Product product) {
        boolean boxes = product.takesArray();
        long bytes = boxes ? TABLE : Overhead.OBJECT;
        for (Product.Member member : product.members()) {
            boolean inPlace = !boxes && member.getter().type().returnType().isPrimitive();
            bytes += (boxes ? ENTRY : Overhead.SLOT) + (inPlace ? 0 : of(member.form()));
        }
        return bytes;
    }
}
