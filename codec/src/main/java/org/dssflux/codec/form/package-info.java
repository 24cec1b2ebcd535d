/**
 * Not API. The one description of a type, a {@link org.dssflux.codec.form.Form}: how it is derived from a class, written as a
 * schema's text, and compiled into method handles that write and read it. It knows no bytes: each encoding supplies the leaves.
 */
@NullMarked
package org.dssflux.codec.form;

import org.jspecify.annotations.NullMarked;
