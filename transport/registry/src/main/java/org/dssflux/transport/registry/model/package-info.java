/** The immutable values that a registry takes and gives: addresses, commands, entries and notifications. */
@NullMarked
package org.dssflux.transport.registry.model;

import org.jspecify.annotations.NullMarked;
