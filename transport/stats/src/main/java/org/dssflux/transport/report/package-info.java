/** What hosts' reports say about a job: its figures, each rank's, and what stands out. Start at {@link org.dssflux.transport.report.JobQuery}. */
@NullMarked
package org.dssflux.transport.report;

import org.jspecify.annotations.NullMarked;
