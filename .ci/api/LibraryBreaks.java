import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.model.AccessModifier;
import japicmp.model.JApiChangeStatus;
import japicmp.model.JApiClass;
import japicmp.model.JApiCompatibility;
import japicmp.model.JApiMethod;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javassist.CtClass;
import javassist.CtMethod;
import javassist.Modifier;
import javassist.bytecode.ClassFile;

/**
 * Compares two trees' libraries with japicmp. A member is documented if the manual shows its name and uses its class:
 * names it, or gets it from a documented method, as a chain of calls does with a builder.
 */
final class LibraryBreaks {
    private static final Pattern TYPE_IN_SIGNATURE = Pattern.compile("L([\\w/$]+)[;<]");

    private final Manual manual;
    private final Map<String, JApiClass> api = new TreeMap<>();
    private final Set<String> used = new HashSet<>();
    private final List<Break> breaks = new ArrayList<>();

    private LibraryBreaks(Manual manual) {
        this.manual = manual;
    }

    static List<Break> between(Path before, Path after, Manual manual) throws IOException {
        return new LibraryBreaks(manual).find(Libraries.of(before), Libraries.of(after));
    }

    private List<Break> find(Libraries before, Libraries after) {
        Set<String> exported = before.exports();
        for (JApiClass type : compare(before, after)) {
            if (type.getOldClass()
                    .filter(old -> exported.contains(old.getPackageName()) && isVisible(old.getModifiers()))
                    .isPresent()) {
                api.put(type.getFullyQualifiedName(), type);
            }
        }
        api.keySet().stream().filter(name -> manual.showsName(simple(name))).forEach(this::use);
        if (used.isEmpty()) {
            throw new IllegalStateException("no documented class was compared; are the baseline's jars or docs missing?");
        }
        System.out.println("Compared " + api.size() + " public classes, " + used.size() + " of them documented, in "
                + before.jars().size() + " jars then and " + after.jars().size() + " now.");

        for (String module : before.moduleNames()) {
            if (!after.moduleNames().contains(module)) {
                Pattern listing = Pattern.compile(Pattern.quote(module));
                breaks.add(new Break(module, "the module is gone", manual.showsName(module), listing));
            }
        }
        Set<String> stillExported = after.exports();
        api.values().forEach(type -> check(type, stillExported));
        return breaks;
    }

    private static List<JApiClass> compare(Libraries before, Libraries after) {
        JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
        options.setAccessModifier(AccessModifier.PROTECTED);
        options.setClassPathMode(JarArchiveComparatorOptions.ClassPathMode.TWO_SEPARATE_CLASSPATHS);
        options.setOldClassPath(before.classpath());
        options.setNewClassPath(after.classpath());
        return new JarArchiveComparator(options).compare(before.archives(), after.archives());
    }

    private void use(String name) {
        JApiClass type = api.get(name);
        if (type == null || !used.add(name)) {
            return;
        }
        CtClass old = type.getOldClass().orElseThrow();
        ClassFile file = old.getClassFile2();
        use(file.getSuperclass());
        Stream.of(file.getInterfaces()).forEach(this::use);
        for (CtMethod method : old.getDeclaredMethods()) {
            if (isVisible(method.getModifiers()) && manual.showsName(method.getName())) {
                // The parameters too, for what a lambda is handed.
                TYPE_IN_SIGNATURE
                        .matcher(Objects.requireNonNullElse(method.getGenericSignature(), method.getSignature()))
                        .results()
                        .forEach(found -> use(found.group(1).replace('/', '.')));
            }
        }
    }

    private void check(JApiClass type, Set<String> exported) {
        String name = type.getFullyQualifiedName();
        boolean inUse = used.contains(name);
        if (type.getNewClass().filter(now -> exported.contains(now.getPackageName())).isEmpty()) {
            add(name, "", "the class is gone, or no longer exported", inUse);
            return;
        }
        boolean extensible = isExtensible(type.getOldClass().orElseThrow());
        Stream.concat(Stream.of(type, type.getSuperclass()), type.getInterfaces().stream())
                .forEach(part -> add(name, "", changes(part, extensible), inUse));
        for (var constructor : type.getConstructors()) {
            add(name, "", changes(constructor, extensible), inUse && manual.showsConstructor(simple(name)));
        }
        for (var field : type.getFields()) {
            add(name, field.getName(), changes(field, extensible), inUse && manual.showsName(field.getName()));
        }
        for (JApiMethod method : type.getMethods()) {
            // A new method can only break those who implement the class.
            boolean shown = method.getChangeStatus() == JApiChangeStatus.NEW || manual.showsName(method.getName());
            Stream.concat(Stream.of(method, method.getReturnType()), method.getParameters().stream())
                    .forEach(part -> add(name, method.getName(), changes(part, extensible), inUse && shown));
        }
    }

    private static boolean isExtensible(CtClass type) {
        return type.isInterface()
                || (!Modifier.isFinal(type.getModifiers())
                        && Stream.of(type.getDeclaredConstructors()).anyMatch(made -> isVisible(made.getModifiers())));
    }

    /** A new abstract method breaks only subclasses, so it is no break where users can write none. */
    private static String changes(JApiCompatibility part, boolean extensible) {
        return part.getCompatibilityChanges().stream()
                .filter(change -> !change.isBinaryCompatible() || !change.isSourceCompatible())
                .map(change -> change.getType().toString())
                .filter(change -> extensible || !change.startsWith("METHOD_ABSTRACT_ADDED"))
                .collect(Collectors.joining(", "));
    }

    /** The changelog may give the package before the name, and parameters after it. */
    private void add(String className, String member, String how, boolean documented) {
        if (how.isEmpty()) {
            return;
        }
        String suffix = member.isEmpty() ? "" : "." + member;
        String nested = className.substring(className.lastIndexOf('.') + 1).replace('$', '.');
        Pattern listing = Pattern.compile("([\\w.]+\\.)?" + Pattern.quote(nested + suffix) + "(\\(.*\\))?");
        breaks.add(new Break(nested + suffix, how, documented, listing));
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }

    private static String simple(String className) {
        return className.replaceAll(".*[.$]", "");
    }
}
