/** The application that asks. */
@NullMarked
package org.dssflux.example.shop;

import org.jspecify.annotations.NullMarked;
