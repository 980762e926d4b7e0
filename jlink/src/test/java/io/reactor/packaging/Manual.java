package io.reactor.packaging;

import java.io.IOException;
import java.nio.file.Files;
import java.util.regex.Pattern;

/** The code in docs/packaging.md. */
final class Manual {
    private Manual() {}

    /** Returns the first block in a language that has these words. */
    static String block(String language, String words) throws IOException {
        return Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(Repository.PROJECT.resolve("docs/packaging.md")))
                .results()
                .map(match -> match.group(1))
                .filter(code -> code.contains(words))
                .findFirst()
                .orElseThrow();
    }
}
