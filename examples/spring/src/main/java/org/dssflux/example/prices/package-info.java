/** The application that answers. */
@NullMarked
package org.dssflux.example.prices;

import org.jspecify.annotations.NullMarked;
