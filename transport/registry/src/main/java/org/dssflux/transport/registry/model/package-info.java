/** The immutable values that a registry takes and gives: addresses, commands, entries and notifications. */
@CheckReturnValue
@NullMarked
package org.dssflux.transport.registry.model;

import com.google.errorprone.annotations.CheckReturnValue;
import org.jspecify.annotations.NullMarked;
