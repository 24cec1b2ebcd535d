package org.dssflux.codec.buffer;

import org.jspecify.annotations.Nullable;

/** The values of one item, once the tags before them have been read. */
interface Run<T extends @Nullable Object> {
    T readValue(Input in);

    Layout valueLayout();
}
