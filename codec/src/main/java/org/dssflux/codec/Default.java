package org.dssflux.codec;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * Gives a record's component its value when the writer's version of the record lacks it.
 *
 * <pre>{@code
 * record Task(String name, @Default("5") int priority, @Default Owner owner) {}
 * }</pre>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@java.lang.annotation.Target(ElementType.RECORD_COMPONENT)
public @interface Default {
    /**
     * The value as its {@code toString} shows it, for a number, {@code boolean}, {@code char}, string, enum, {@code UUID} or
     * {@code java.time} value. Without one the default is null, zero or false.
     */
    String[] value() default {};
}
