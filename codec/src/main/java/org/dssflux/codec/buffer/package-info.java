/**
 * DSS buffers, synchronously: the types, codecs for users' records, a writer, a reader, and a
 * reader for payloads that arrive in pieces.
 */
@NullMarked
package org.dssflux.codec.buffer;

import org.jspecify.annotations.NullMarked;
