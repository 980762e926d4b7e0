package io.reactor.docs;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.junit.jupiter.api.Test;

class LinksTest {
    @Test
    void everyRelativeLinkLeadsSomewhere() throws IOException {
        assertEquals(List.of(), brokenLinks(Page.all()));
    }

    @Test
    void theReadmeListsEveryPage() throws IOException {
        Set<Path> listed = Page.read("README.md").nodes(Link.class).stream()
                .map(link -> Page.ROOT.resolve(link.getDestination()))
                .collect(Collectors.toSet());
        assertEquals(
                List.of(),
                Page.all().stream()
                        .map(Page::file)
                        .filter(file -> file.getParent().endsWith("docs") && !listed.contains(file))
                        .toList());
    }

    @Test
    void missingFilesImagesAndAnchorsAreFound() throws IOException {
        Page page = Page.of(Page.ROOT.resolve("a.md"), """
                # The `one`, heading
                [good](#the-one-heading) [good](pom.xml) [good](https://localhost/)
                [bad](#two) [bad](absent.md)
                ![bad](absent.svg)
                """);
        assertEquals(List.of("a.md:3 #two", "a.md:3 absent.md", "a.md:4 absent.svg"), brokenLinks(List.of(page)));
    }

    private static List<String> brokenLinks(List<Page> pages) {
        Map<Path, Set<String>> anchors = pages.stream().collect(Collectors.toMap(Page::file, Page::anchors));
        var broken = new ArrayList<String>();
        for (Page page : pages) {
            for (Node node : page.nodes(Node.class)) {
                String destination = switch (node) {
                    case Link link -> link.getDestination();
                    case Image image -> image.getDestination();
                    default -> null;
                };
                if (destination != null && !resolves(URI.create(destination), page, anchors)) {
                    broken.add(page.placeOf(node) + " " + destination);
                }
            }
        }
        return broken;
    }

    private static boolean resolves(URI link, Page from, Map<Path, Set<String>> anchors) {
        if (link.isAbsolute()) {
            return true;
        }
        Path target = link.getPath().isEmpty()
                ? from.file()
                : from.file().resolveSibling(link.getPath()).normalize();
        return link.getFragment() == null
                ? target.startsWith(Page.ROOT) && Files.exists(target)
                : anchors.getOrDefault(target, Set.of()).contains(link.getFragment());
    }
}
