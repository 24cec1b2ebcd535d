/**
 * Checks for users' own codecs and operators. They need {@code io.projectreactor:reactor-test}, which dssflux
 * does not bring along, and fail with an {@link java.lang.AssertionError}, so they suit any test framework.
 */
@NullMarked
package org.dssflux.codec.testkit;

import org.jspecify.annotations.NullMarked;
