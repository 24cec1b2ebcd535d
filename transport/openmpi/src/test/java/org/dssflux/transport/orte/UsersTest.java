package org.dssflux.transport.orte;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.ArrayList;
import java.util.List;
import org.dssflux.fixtures.Child;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class UsersTest {
    private static final String NAMELESS = "54321";

    /** As in a container that is started with a number for its user. */
    @Test
    void aUserWithoutANameIsNotTakenForRoot() {
        try (Child trial = asNamelessUser(List.of("true"))) {
            assumeTrue(trial.awaitExit() == 0, "this user cannot make a user namespace");
        }
        try (Child child = asNamelessUser(Child.javaCommand(List.of("-XX:-UsePerfData"), PrintUser.class))) {
            assertThat(child.awaitSuccess()).containsExactly(NAMELESS);
        }
    }

    private static Child asNamelessUser(List<String> command) {
        List<String> all = new ArrayList<>(List.of("env", "unshare", "--map-user=" + NAMELESS));
        all.addAll(command);
        return Child.start(new ProcessBuilder(all));
    }

    static final class PrintUser {
        public static void main(String[] arguments) {
            System.out.println(Users.current());
        }
    }
}
