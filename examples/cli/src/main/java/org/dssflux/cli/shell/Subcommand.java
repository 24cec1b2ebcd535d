package org.dssflux.cli.shell;

/**
 * One thing that {@code dss} does. A class with picocli's {@code @Command} implements it, gives an
 * example as its {@code footer}, and is listed among the subcommands of {@code Dss}. A class that only
 * groups subcommands needs the annotation alone. {@code --help} is inherited.
 */
@FunctionalInterface
public interface Subcommand {
    /**
     * Does the work. Returning means status 0. {@link Failure#usage} means 2, and any other exception
     * 1; its message is shown on stderr, so it should name the cause and the cure.
     */
    void run(Terminal terminal) throws Exception;
}
