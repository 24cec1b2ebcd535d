package org.dssflux.codec.form;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;

/** The handle of a definition, which its own parts may need before it exists. */
final class Recursion {
    private final java.lang.invoke.MutableCallSite site;
    private MethodHandle handle;

    Recursion(MethodType type) {
        site = new java.lang.invoke.MutableCallSite(type);
        handle = site.dynamicInvoker();
    }

    MethodHandle handle() {
        return handle;
    }

    MethodHandle resolve(MethodHandle finished) {
        site.setTarget(finished);
        handle = finished;
        return finished;
    }
}
