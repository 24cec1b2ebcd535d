import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Judges the breaks between two trees that .ci/check-api has built. */
public final class CheckApi {
    private CheckApi() {}

    public static void main(String[] trees) throws IOException {
        Path before = Path.of(trees[0]);
        Path after = Path.of(trees[1]);
        Manual manual = Manual.of(before);
        List<String> listed = Manual.addedToChangelog(before, after);
        List<Break> breaks = new ArrayList<>(LibraryBreaks.between(before, after, manual));
        breaks.addAll(CommandBreaks.between(before, after, manual));

        int unlisted = 0;
        for (Break each : breaks) {
            String verdict = "not documented";
            if (listed.stream().anyMatch(each.listing().asMatchPredicate())) {
                verdict = "in the changelog";
            } else if (each.documented()) {
                verdict = "NOT IN THE CHANGELOG";
                unlisted++;
            }
            System.out.printf("%-20s  `%s`: %s%n", verdict, each.name(), each.how());
        }
        if (unlisted > 0) {
            System.err.println("Breaks of documented names that are not listed: " + unlisted
                    + ". Undo each, or name it in docs/changelog.md as above, with its upgrade step.");
            System.exit(1);
        }
        System.out.println("Every documented name still holds, or is in the changelog.");
    }
}
