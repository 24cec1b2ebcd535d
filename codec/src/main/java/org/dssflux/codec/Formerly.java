package org.dssflux.codec;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * Gives the earlier names of a record's component, an enum's constant or a sealed interface's case. Versions with the old and
 * the new name then read each other, in both directions.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@java.lang.annotation.Target({ElementType.RECORD_COMPONENT, ElementType.FIELD, ElementType.TYPE})
public @interface Formerly {
    /** The earlier names. */
    String[] value();
}
