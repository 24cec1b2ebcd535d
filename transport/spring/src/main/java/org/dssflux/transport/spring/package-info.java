/** A server and clients from properties under {@code dssflux}, with handlers on beans. */
@NullMarked
package org.dssflux.transport.spring;

import org.jspecify.annotations.NullMarked;
