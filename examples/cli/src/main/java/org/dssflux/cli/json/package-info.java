/** JSON in and out, and the notation of each DSS value in it. */
@NullMarked
package org.dssflux.cli.json;

import org.jspecify.annotations.NullMarked;
