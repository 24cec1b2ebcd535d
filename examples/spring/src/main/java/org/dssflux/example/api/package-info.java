/** What both applications know. */
@NullMarked
package org.dssflux.example.api;

import org.jspecify.annotations.NullMarked;
