package io.reactor.packaging;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;

/** The code on the pages under docs. */
final class Manual {
    private Manual() {}

    /** Returns the first block of the page on packaging that is in a language and has these words. */
    static String block(String language, String words) throws IOException {
        return blocks("packaging.md", language).stream()
                .filter(code -> code.contains(words))
                .findFirst()
                .orElseThrow();
    }

    static List<String> blocks(String page, String language) throws IOException {
        return Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(Repository.PROJECT.resolve("docs").resolve(page)))
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
