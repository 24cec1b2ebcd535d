package org.dssflux.codec.buffer;

import org.dssflux.codec.form.Form;
import org.dssflux.codec.form.Product;
import org.dssflux.codec.form.ReadPlan;
import org.dssflux.codec.form.SchemaText;
import org.dssflux.codec.form.WritePlan;

/** How the values of one codec are written in the compact encoding, or read from it. */
record CompactPlan<P>(P plan, String root, boolean takesNoBytes) {
    static CompactPlan<WritePlan> writing(Form own) {
        return new CompactPlan<>(WritePlan.of(own, CompactSink.class, true), SchemaText.rootName(own), isEmpty(own));
    }

    static CompactPlan<ReadPlan> reading(Form written, Form own) {
        String root = SchemaText.rootName(own);
        return new CompactPlan<>(ReadPlan.of(written, own, root, CompactSource.class, true), root, isEmpty(written));
    }

    /** A block has no count, so such a value is written as a byte of zero. */
    private static boolean isEmpty(Form form) {
        return form.onWire() instanceof Product product && product.size() == 0;
    }
}
