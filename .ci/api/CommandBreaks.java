import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Compares the subcommands and options of two builds of dss, as their completion scripts give them. */
final class CommandBreaks {
    private static final Pattern FUNCTION = Pattern.compile(
            "function _picocli_(dss\\w*)\\(\\) \\{.*?flag_opts=\"(.*?)\".*?arg_opts=\"(.*?)\"", Pattern.DOTALL);
    private static final Pattern OPTION = Pattern.compile("-[\\w-]+");

    private CommandBreaks() {}

    static List<Break> between(Path before, Path after, Manual manual) throws IOException {
        Map<String, Map<String, Boolean>> now = commands(after);
        List<Break> breaks = new ArrayList<>();
        int compared = 0;
        for (var command : commands(before).entrySet()) {
            String name = command.getKey();
            boolean shown = manual.showsWord(name.substring(name.lastIndexOf(' ') + 1));
            Map<String, Boolean> options = now.get(name);
            if (options == null) {
                breaks.add(new Break(name, "the command is gone", shown, Pattern.compile(name)));
                continue;
            }
            for (var old : command.getValue().entrySet()) {
                String option = old.getKey();
                boolean documented = shown && manual.showsWord(option);
                compared += documented ? 1 : 0;
                if (!old.getValue().equals(options.get(option))) {
                    String how = options.containsKey(option) ? "it has gained or lost its value" : "the option is gone";
                    Pattern listing = Pattern.compile("(" + name + " (.* )?)?" + option + "([ =].*)?");
                    breaks.add(new Break(name + " " + option, how, documented, listing));
                }
            }
        }
        if (compared == 0) {
            throw new IllegalStateException("no documented option of dss was compared; has the completion script changed?");
        }
        System.out.println("Compared " + compared + " documented options of dss.");
        return breaks;
    }

    /** Returns for each command whether each of its options takes a value. */
    private static Map<String, Map<String, Boolean>> commands(Path tree) throws IOException {
        Map<String, Map<String, Boolean>> commands = new TreeMap<>();
        Matcher function = FUNCTION.matcher(Files.readString(tree.resolve("completion")));
        while (function.find()) {
            Map<String, Boolean> options = new TreeMap<>();
            OPTION.matcher(function.group(2)).results().forEach(flag -> options.put(flag.group(), false));
            OPTION.matcher(function.group(3)).results().forEach(option -> options.put(option.group(), true));
            commands.put(function.group(1).replace('_', ' '), options);
        }
        return commands;
    }
}
