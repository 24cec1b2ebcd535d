package org.dssflux.transport.orte;

import com.sun.security.auth.module.UnixSystem;

/** Who runs this process. */
final class Users {
    private Users() {}

    static long current() {
        return new UnixSystem().getUid();
    }
}
