import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a tree's README and user docs show as code. */
final class Manual {
    private static final Set<String> NOT_THE_MANUAL = Set.of("architecture.md", "changelog.md");
    private static final Pattern CODE = Pattern.compile("```.*?```|`[^`]+`", Pattern.DOTALL);

    private final String code;

    private Manual(String code) {
        this.code = code;
    }

    static Manual of(Path tree) throws IOException {
        List<String> code = new ArrayList<>(codeIn(Files.readString(tree.resolve("README.md"))));
        try (Stream<Path> files = Files.walk(tree.resolve("docs"))) {
            for (Path file : files.toList()) {
                String name = file.getFileName().toString();
                if (name.endsWith(".md") && !NOT_THE_MANUAL.contains(name)) {
                    code.addAll(codeIn(Files.readString(file)));
                }
            }
        }
        return new Manual(String.join("\n", code));
    }

    /** Returns the code in the changelog's new lines. An earlier release's entry excuses no new break. */
    static List<String> addedToChangelog(Path before, Path after) throws IOException {
        List<String> added = changelog(after);
        added.removeAll(changelog(before).stream().filter(line -> !line.startsWith("```")).toList());
        return codeIn(String.join(" ", added));
    }

    boolean showsName(String name) {
        return shows("(?<!\\w)" + Pattern.quote(name) + "(?!\\w)");
    }

    /** For subcommands and options, where a dash is part of the word. */
    boolean showsWord(String word) {
        return shows("(?<![\\w-])" + Pattern.quote(word) + "(?![\\w-])");
    }

    boolean showsConstructor(String simpleName) {
        String name = Pattern.quote(simpleName);
        return shows("\\bnew (\\w+\\.)*" + name + "\\b|\\b" + name + "(::new|\\()");
    }

    private boolean shows(String regex) {
        return Pattern.compile(regex).matcher(code).find();
    }

    private static List<String> changelog(Path tree) throws IOException {
        Path file = tree.resolve("docs/changelog.md");
        return new ArrayList<>(Files.exists(file) ? Files.readAllLines(file) : List.of());
    }

    private static List<String> codeIn(String markdown) {
        return CODE.matcher(markdown)
                .results()
                .map(code -> code.group().replace("`", ""))
                .toList();
    }
}
