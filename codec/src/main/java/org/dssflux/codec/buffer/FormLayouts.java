package org.dssflux.codec.buffer;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import org.dssflux.codec.form.Cases;
import org.dssflux.codec.form.Form;
import org.dssflux.codec.form.Product;

/** The {@link Layout} of a form's DSS items. Whatever may lead back to a definition is worked out only when a scan gets there. */
final class FormLayouts {
    private final Map<Product, Layout> records = new ConcurrentHashMap<>();

    Layout of(Form form) {
        if (form instanceof Form.Leaf leaf) {
            return ScalarTypes.of(leaf.scalar()).layout();
        } else if (form instanceof Form.Numbers array) {
            return ScalarTypes.arrayOf(array.element()).layout();
        } else if (form instanceof Form.Maybe maybe) {
            return repeated(of(maybe.present()));
        } else if (form instanceof Form.Many many) {
            return repeated(of(many.element()));
        } else if (form instanceof Form.Pairs pairs) {
            return repeated(Layout.of(of(pairs.key()), of(pairs.value())));
        } else if (form instanceof Form.Converted converted) {
            return of(converted.wire());
        } else if (form instanceof Form.Opaque opaque) {
            return opaque.codec() instanceof DssCodec<?> codec ? codec.layout() : Layout.ASK_READER;
        } else if (form instanceof Cases cases) {
            return afterCount(
                    n -> n == 0 ? Layout.EMPTY : n > cases.size() ? Layout.ASK_READER : of(cases.formAt(n - 1)));
        } else if (form instanceof Product product) {
            return product.isWrapped() ? DssTypes.BUFFER.layout() : new Layout.Choice(0, none -> members(product));
        }
        return DssTypes.STRING.layout();
    }

    private Layout members(Product product) {
        return records.computeIfAbsent(
                product,
                first -> Layout.of(first.members().stream()
                        .map(member -> of(member.form()))
                        .toArray(Layout[]::new)));
    }

    private static Layout repeated(Layout element) {
        return afterCount(n -> Layout.repeat(n, element));
    }

    private static Layout afterCount(IntFunction<Layout> next) {
        return Layout.item(one -> one == 1 ? Layout.counted(next) : Layout.ASK_READER);
    }
}
