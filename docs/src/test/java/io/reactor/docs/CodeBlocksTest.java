package io.reactor.docs;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.IndentedCodeBlock;
import org.junit.jupiter.api.Test;

/**
 * Ties the manual's Java to the tests beside this one. Each block must equal a region that a test marks for its page,
 * apart from layout, and each region must be on its page. The one exception is the program that {@link ReadmeTest} runs
 * straight from the README.
 */
class CodeBlocksTest {
    private static final Pattern REGION = Pattern.compile("(?ms)^ *// Shown in (\\S+\\.md)$(.*?)^ *// End shown$");
    private static final Pattern TOKEN =
            Pattern.compile("\"(?:\\\\.|[^\"\\\\\\n])*+\"|'(?:\\\\.|[^'\\\\])'|//.*\\S|\\w+|\\S");
    private static final Set<String> LANGUAGES = Set.of("java", "sh", "text", "xml");

    private record Snippet(String page, List<String> tokens) {
        static Snippet of(String page, String code) {
            return new Snippet(
                    page, TOKEN.matcher(code).results().map(MatchResult::group).toList());
        }
    }

    @Test
    void blocksAndTestedRegionsAreTheSame() throws IOException {
        var sources = new ArrayList<String>();
        try (var tests = Files.newDirectoryStream(Path.of("src/test/java/io/reactor/docs"), "*Test.java")) {
            for (Path test : tests) {
                sources.add(Files.readString(test));
            }
        }
        assertEquals(List.of(), mismatches(Page.all(), sources));
    }

    @Test
    void noBlockEscapesByItsLabel() throws IOException {
        var unlabelled = new ArrayList<String>();
        for (Page page : Page.all()) {
            page.nodes(IndentedCodeBlock.class).forEach(block -> unlabelled.add(page.placeOf(block)));
            page.nodes(FencedCodeBlock.class).stream()
                    .filter(block -> !LANGUAGES.contains(block.getInfo()))
                    .forEach(block -> unlabelled.add(page.placeOf(block)));
        }
        assertEquals(List.of(), unlabelled, "A block needs a fence with one of " + LANGUAGES);
    }

    @Test
    void onlyLayoutMayDiffer() {
        List<String> sources = List.of("// Shown in a.md\nsay(\"a b\");\n// End shown\n");
        assertEquals(List.of(), mismatches(pageWith("say(\n    \"a b\" );"), sources));
        assertEquals(
                List.of("a.md:1 is in no test", "a.md does not show say(\"a b\");"),
                mismatches(pageWith("say(\"a  b\");"), sources));
    }

    private static List<Page> pageWith(String code) {
        return List.of(Page.of(Page.ROOT.resolve("a.md"), "```java\n" + code + "\n```"));
    }

    private static List<String> mismatches(List<Page> pages, List<String> sources) {
        List<Snippet> regions = sources.stream()
                .flatMap(source -> REGION.matcher(source).results())
                .map(region -> Snippet.of(region.group(1), region.group(2)))
                .collect(Collectors.toCollection(ArrayList::new));
        var mismatches = new ArrayList<String>();
        for (Page page : pages) {
            String name = page.file().getFileName().toString();
            page.blocks("java").stream().skip(name.equals("README.md") ? 1 : 0).forEach(block -> {
                if (!regions.remove(Snippet.of(name, block.getLiteral()))) {
                    mismatches.add(page.placeOf(block) + " is in no test");
                }
            });
        }
        regions.forEach(region -> mismatches.add(region.page() + " does not show " + String.join("", region.tokens())));
        return mismatches;
    }
}
