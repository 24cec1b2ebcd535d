package org.dssflux.transport.proc;

import org.dssflux.codec.value.ProcessStats;
import org.dssflux.codec.value.Text;

/** Host and command names as a PSTAT holds them. */
final class StatNames {
    private StatNames() {}

    static String fitted(String text) {
        return Text.truncate(text, ProcessStats.MAX_TEXT_BYTES);
    }

    static String withoutDomain(String host) {
        int dot = host.indexOf('.');
        return dot < 0 ? host : host.substring(0, dot);
    }

    /** Launchers drop the domain or keep it, depending on their settings. */
    static boolean isSameHost(String one, String other) {
        return one.equalsIgnoreCase(other)
                || one.equalsIgnoreCase(withoutDomain(other))
                || other.equalsIgnoreCase(withoutDomain(one));
    }
}
