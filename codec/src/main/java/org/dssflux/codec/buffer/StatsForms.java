package org.dssflux.codec.buffer;

import java.lang.invoke.MethodHandles;
import java.util.Map;
import org.dssflux.codec.form.Deriver;
import org.dssflux.codec.form.Form;
import org.dssflux.codec.value.NodeStats;
import org.dssflux.codec.value.ProcessStats;

/** The compact forms of the built-in statistics, which are their records' own, without places for null. */
final class StatsForms {
    static final Form PROCESS = Form.Converted.<ProcessStats, ProcessStats>of(
            derive(ProcessStats.class), stats -> stats, ProcessStatsType::checked);

    static final Form NODE = derive(NodeStats.class);

    private StatsForms() {}

    private static Form derive(Class<?> type) {
        return new Deriver(Map.of(), MethodHandles.lookup(), false).root(type);
    }
}
