package io.reactor.api;

import static java.util.Comparator.comparing;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ModuleElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;

/** An API as text. Each member has one line, in sorted order, so that two changes seldom meet in a merge. */
final class Listing {
    private static final String INDENT = "    ";
    private static final Pattern TYPE_NAME = Pattern.compile("\\b(?:class|interface|enum|record|module) ([\\w.]+)");

    private Listing() {}

    static String of(Api api) {
        var lines = new ArrayList<String>();
        for (ModuleElement module : api.modules) {
            if (Api.packagesOf(module).findAny().isEmpty()) {
                continue;
            }
            lines.add("\n" + new Signature(api, module).text);
            ElementFilter.requiresIn(module.getDirectives()).stream()
                    .filter(ModuleElement.RequiresDirective::isTransitive)
                    .forEach(required -> lines.add(INDENT + "requires " + (required.isStatic() ? "static " : "")
                            + "transitive " + required.getDependency()));
            Api.packagesOf(module).forEach(exported -> {
                lines.add("\npackage " + exported);
                Api.typesIn(exported).forEach(type -> addType(api, type, lines));
            });
        }
        return String.join("\n", lines).strip() + "\n";
    }

    /** Returns the entries that only one of the two has, marked as in a diff. The order of members does not count. */
    static List<String> differences(String recorded, String actual) {
        Set<String> before = entries(recorded);
        Set<String> after = entries(actual);
        return Stream.concat(
                        before.stream().filter(entry -> !after.contains(entry)).map(entry -> "- " + entry),
                        after.stream().filter(entry -> !before.contains(entry)).map(entry -> "+ " + entry))
                .toList();
    }

    private static void addType(Api api, TypeElement type, List<String> lines) {
        record Member(String order, String text) {}

        lines.add("\n" + new Signature(api, type).text);
        api.membersOf(type)
                .map(member -> new Member(orderOf(member), new Signature(api, member).text))
                .sorted(comparing(Member::order).thenComparing(Member::text))
                .forEach(member -> lines.add(INDENT + member.text()));
    }

    /** Fields come first, and the name of a constructor sorts before those of methods. */
    private static String orderOf(Element member) {
        return (member.getKind().isField() ? "0" : "1") + member.getSimpleName();
    }

    /** Returns each line behind the name of what it belongs to. */
    private static Set<String> entries(String listing) {
        var entries = new LinkedHashSet<String>();
        String inPackage = "";
        String inType = "";
        for (String line : listing.lines().filter(Listing::isEntry).toList()) {
            var heading = TYPE_NAME.matcher(line);
            if (line.startsWith(INDENT)) {
                entries.add(inType + ": " + line.strip());
            } else if (heading.find()) {
                inType = heading.group(1);
                entries.add(heading.group().startsWith("module") ? line : inPackage + ": " + line);
            } else {
                inPackage = line;
                entries.add(line);
            }
        }
        return entries;
    }

    private static boolean isEntry(String line) {
        return !line.isBlank() && !line.startsWith("#");
    }
}
