package io.reactor.parsers;

import static io.reactor.parsers.Bytes.ascii;

import io.reactor.buffer.Buffer;
import io.reactor.http.HttpEnd;
import io.reactor.http.HttpHeaders;
import io.reactor.http.HttpMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** The headers, body and trailers of a message. With trailers, or in several pieces, it is streamed. */
record Content(List<Field> headers, List<String> pieces, List<Field> trailers) {
    private static final Set<String> SET_BY_CODECS = Set.of(
            "accept-encoding", "content-encoding", "content-length", "date", "host", "transfer-encoding", "vary");

    record Field(String name, String value) {}

    static Arbitrary<Content> any() {
        return Combinators.combine(fields(6), Bytes.upTo(3_000).list().ofMaxSize(3), fields(1))
                .as(Content::new);
    }

    static Arbitrary<List<Field>> fields(int most) {
        Arbitrary<String> names = Arbitraries.oneOf(
                Arbitraries.of("Accept", "ETag", "User-Agent", "Authorization"), tokens().map(name -> "x-" + name));
        Arbitrary<String> values = Arbitraries.strings()
                .withCharRange(' ', '~')
                .withCharRange('\u0080', '\u00ff')
                .withChars('\t')
                .ofMaxLength(40)
                .map(String::trim);
        return Combinators.combine(names, values).as(Field::new).list().ofMaxSize(most);
    }

    static Arbitrary<String> tokens() {
        return Arbitraries.strings()
                .alpha()
                .numeric()
                .withChars("!#%&'*+-.^_`|~")
                .ofMinLength(1)
                .ofMaxLength(10);
    }

    static Arbitrary<String> targets() {
        return Arbitraries.strings()
                .withCharRange('$', '~')
                .withChars("/?&=%")
                .ofMaxLength(30)
                .map(rest -> "/" + rest);
    }

    /** Gives a message as text, in a form that does not depend on the version. */
    static String describe(String start, HttpHeaders headers, CharSequence body, HttpHeaders trailers) {
        return describe(start, listOf(headers), body, listOf(trailers));
    }

    static String describe(String start, List<Field> headers, CharSequence body, List<Field> trailers) {
        return start + "\n" + linesOf(headers) + "\n" + body + "\n" + linesOf(trailers);
    }

    String describe(String start) {
        return describe(start, headers, String.join("", pieces), trailers);
    }

    /** Returns what to write. */
    Object[] with(HttpMessage head) {
        headers.forEach(field -> head.headers().add(field.name, field.value));
        if (trailers.isEmpty() && pieces.size() < 2) {
            return new Object[] {head.body(ascii(String.join("", pieces)))};
        }
        var messages = new ArrayList<Object>(List.of(head.streamed()));
        pieces.forEach(piece -> messages.add(Buffer.wrap(ascii(piece))));
        HttpHeaders last = HttpHeaders.create();
        trailers.forEach(field -> last.add(field.name, field.value));
        messages.add(HttpEnd.of(last));
        return messages.toArray();
    }

    private static List<Field> listOf(HttpHeaders headers) {
        var fields = new ArrayList<Field>();
        headers.forEach((name, value) -> fields.add(new Field(name, value)));
        return fields;
    }

    private static String linesOf(List<Field> fields) {
        return fields.stream()
                .map(field -> new Field(field.name.toLowerCase(Locale.ROOT), field.value))
                .filter(field -> !SET_BY_CODECS.contains(field.name))
                .map(field -> field.name + ": " + field.value + "\n")
                .collect(Collectors.joining());
    }
}
