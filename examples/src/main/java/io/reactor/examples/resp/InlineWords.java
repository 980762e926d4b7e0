package io.reactor.examples.resp;

import io.reactor.codec.CodecException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/**
 * Splits a typed command at blanks. A word in quotes may hold blanks. Double quotes know such escapes as {@code \n} and
 * {@code \x7f}, and single quotes only {@code \'}.
 */
final class InlineWords {
    private static final String BLANKS = " \t\r\n";

    private final String line;
    private int position;

    private InlineWords(String line) {
        this.line = line;
    }

    static List<String> split(String line) throws CodecException {
        return new InlineWords(line).readAll();
    }

    private List<String> readAll() throws CodecException {
        var words = new ArrayList<String>();
        while (position < line.length()) {
            if (atEndOfWord()) {
                position++;
            } else {
                char first = line.charAt(position);
                words.add(first == '"' || first == '\'' ? readQuoted() : readPlain());
            }
        }
        return words;
    }

    private String readPlain() {
        int start = position;
        while (!atEndOfWord()) {
            position++;
        }
        return line.substring(start, position);
    }

    private String readQuoted() throws CodecException {
        char quote = next();
        var word = new StringBuilder();
        for (char c = next(); c != quote; c = next()) {
            boolean isEscape = c == '\\' && (quote == '"' || line.startsWith("'", position));
            word.append(isEscape ? readEscape() : c);
        }
        if (!atEndOfWord()) {
            throw new CodecException("Expected a blank after a closing quote");
        }
        return word.toString();
    }

    private char readEscape() throws CodecException {
        char c = next();
        return switch (c) {
            case 'n' -> '\n';
            case 'r' -> '\r';
            case 't' -> '\t';
            case 'b' -> '\b';
            case 'a' -> '\7';
            case 'x' -> (char) (readHexDigit() * 16 + readHexDigit());
            default -> c;
        };
    }

    private int readHexDigit() throws CodecException {
        char digit = next();
        if (!HexFormat.isHexDigit(digit)) {
            throw new CodecException("Expected two hexadecimal digits after \\x");
        }
        return HexFormat.fromHexDigit(digit);
    }

    private char next() throws CodecException {
        if (position == line.length()) {
            throw new CodecException("A quote is not closed");
        }
        return line.charAt(position++);
    }

    private boolean atEndOfWord() {
        return position == line.length() || BLANKS.indexOf(line.charAt(position)) >= 0;
    }
}
