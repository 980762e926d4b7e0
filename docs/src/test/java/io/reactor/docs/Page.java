package io.reactor.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.Node;
import org.commonmark.node.Text;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/** A Markdown file of the manual. Tests run in the {@code docs} folder. */
record Page(Path file, Node document) {
    static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

    private static final Parser PARSER = Parser.builder()
            .extensions(List.of(TablesExtension.create()))
            .includeSourceSpans(IncludeSourceSpans.BLOCKS_AND_INLINES)
            .build();

    static Page of(Path file, String markdown) {
        return new Page(file, PARSER.parse(markdown));
    }

    static Page read(String path) throws IOException {
        Path file = ROOT.resolve(path);
        return of(file, Files.readString(file));
    }

    static List<Page> all() throws IOException {
        var pages = new ArrayList<Page>();
        for (Path folder : List.of(ROOT, ROOT.resolve("docs"))) {
            try (var files = Files.newDirectoryStream(folder, "*.md")) {
                for (Path file : files) {
                    pages.add(read(file.toString()));
                }
            }
        }
        return pages;
    }

    static <T extends Node> List<T> within(Node parent, Class<T> type) {
        var found = new ArrayList<T>();
        for (Node child = parent.getFirstChild(); child != null; child = child.getNext()) {
            if (type.isInstance(child)) {
                found.add(type.cast(child));
            }
            found.addAll(within(child, type));
        }
        return found;
    }

    /** Returns the words of a heading or a cell, without their markup. */
    static String textOf(Node parent) {
        return within(parent, Node.class).stream()
                .map(node -> switch (node) {
                    case Text text -> text.getLiteral();
                    case Code code -> code.getLiteral();
                    default -> "";
                })
                .collect(Collectors.joining());
    }

    <T extends Node> List<T> nodes(Class<T> type) {
        return within(document, type);
    }

    List<FencedCodeBlock> blocks(String language) {
        return nodes(FencedCodeBlock.class).stream()
                .filter(block -> block.getInfo().equals(language))
                .toList();
    }

    /** Returns the anchors that GitHub gives the headings. */
    Set<String> anchors() {
        var anchors = new HashSet<String>();
        for (Heading heading : nodes(Heading.class)) {
            String slug = textOf(heading)
                    .toLowerCase(Locale.ROOT)
                    .replaceAll("[^\\p{L}\\p{N}_ -]", "")
                    .replace(' ', '-');
            String anchor = slug;
            for (int repeat = 1; !anchors.add(anchor); repeat++) {
                anchor = slug + "-" + repeat;
            }
        }
        return anchors;
    }

    String placeOf(Node node) {
        return ROOT.relativize(file) + ":" + (node.getSourceSpans().getFirst().getLineIndex() + 1);
    }
}
