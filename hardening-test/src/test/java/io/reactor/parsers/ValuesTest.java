package io.reactor.parsers;

import static io.reactor.parsers.Bytes.ascii;
import static io.reactor.parsers.Bytes.repeated;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.internal.Ownership;
import io.reactor.channel.spi.NamedFile;
import io.reactor.http.Cookie;
import io.reactor.http.HttpHeaders;
import io.reactor.http.HttpRequest;
import io.reactor.http.HttpResponse;
import io.reactor.http.Parameters;
import io.reactor.http.internal.FileResponse;
import io.reactor.http.internal.HttpDate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;

/** The parsers of what a message holds. None of them has an error: they make what they can of any text. */
class ValuesTest extends ParserContract<ValuesTest.Value> {
    private static final Path SOME_FILE = Path.of(System.getProperty("java.home"), "release");

    enum Value {
        PARAMETERS,
        TARGET,
        COOKIE,
        SET_COOKIE,
        ELEMENTS,
        DATE,
        RANGE
    }

    @Override
    protected List<Value> setups() {
        return List.of(Value.values());
    }

    @Override
    protected boolean takesPieces() {
        return false;
    }

    @Override
    protected Arbitrary<Sample<Value>> samples() {
        Arbitrary<String> tokens = Content.tokens();
        Arbitrary<Instant> times = Arbitraries.longs().between(0, 1L << 37).map(Instant::ofEpochSecond);
        Arbitrary<Integer> offsets = Arbitraries.integers().between(0, 9);
        String november = "1994-11-06T08:49:37Z";
        return Arbitraries.oneOf(List.of(
                Combinators.combine(Bytes.unicode(), Bytes.unicode())
                        .as((name, value) ->
                                sample(Value.PARAMETERS, Parameters.create().add(name, value), name, value)),
                Bytes.unicode()
                        .map(name -> sample(Value.TARGET, "http://a/b/" + percentEncoded(name) + "?c", "b", name)),
                Combinators.combine(tokens, tokens)
                        .as((name, value) -> sample(
                                Value.COOKIE,
                                HttpRequest.get("/")
                                        .cookie(Cookie.of(name, value))
                                        .headers()
                                        .get("Cookie"),
                                name + "=" + value)),
                Combinators.combine(tokens, tokens, times)
                        .as((name, value, time) -> Cookie.of(name, value)
                                .expires(time)
                                .path("/" + name)
                                .secure())
                        .map(cookie -> sample(Value.SET_COOKIE, cookie, cookie.toString())),
                Combinators.combine(tokens, tokens)
                        .as((first, second) -> sample(
                                Value.ELEMENTS,
                                first + " ,, \"\\\"," + second + "\"",
                                first,
                                "\"\\\"," + second + "\"")),
                times.map(time -> sample(Value.DATE, HttpDate.format(time), time.toString())),
                Arbitraries.of(
                        sample(Value.DATE, "Sunday, 06-Nov-94 08:49:37 GMT", november),
                        sample(Value.DATE, "Sun Nov  6 08:49:37 1994", november)),
                Combinators.combine(offsets, offsets)
                        .as((from, more) -> sample(
                                Value.RANGE,
                                "bytes=" + from + "-" + (from + more),
                                "206",
                                Integer.toString(more + 1)))));
    }

    @Override
    protected Outcome parse(Value value, Feed feed) throws IOException {
        // Only such text gets past the parsers of heads.
        String text = Bytes.text(feed.bytes()).replaceAll("[\\x00-\\x08\\x0a-\\x1f\\x7f]", "");
        return Outcome.of(
                switch (value) {
                    case PARAMETERS -> namesAndValues(Parameters.parse(Bytes.text(feed.bytes())));
                    case TARGET -> {
                        HttpRequest request =
                                HttpRequest.get(text.replaceAll("[^!-~]", "").replaceFirst("^$", "*"));
                        assertEquals(
                                namesAndValues(request.query()),
                                namesAndValues(Parameters.parse(request.query().toString())));
                        yield request.pathSegments();
                    }
                    case COOKIE ->
                        asText(HttpRequest.get("/")
                                .header("Cookie", text)
                                .cookies()
                                .entrySet());
                    case SET_COOKIE ->
                        asText(HttpResponse.of(200).header("Set-Cookie", text).cookies());
                    case ELEMENTS -> HttpHeaders.create().add("a", text).getElements("a");
                    case DATE -> List.of(String.valueOf(HttpDate.parse(text)));
                    case RANGE -> statusAndLength(HttpRequest.get("/").header("Range", text));
                });
    }

    @Override
    protected List<Shape<Value>> shapes() {
        return List.of(
                new Shape<>("many names", Value.PARAMETERS, size -> ascii(Bytes.numbered("%06d=%%41+&", size))),
                new Shape<>("one name many times", Value.PARAMETERS, size -> ascii(repeated("a=%&", size))),
                new Shape<>("many segments", Value.TARGET, size -> ascii(repeated("/%41", size))),
                new Shape<>("many cookies", Value.COOKIE, size -> ascii(Bytes.numbered("%06d=a; ", size))),
                new Shape<>("many attributes", Value.SET_COOKIE, size -> ascii(Bytes.numbered("%06d=a; ", size))),
                new Shape<>("many elements", Value.ELEMENTS, size -> ascii(repeated("a,\"b\\,\", ", size))),
                new Shape<>("a long date", Value.DATE, size -> ascii("Sun Nov  6 08:49:37 " + "1".repeat(size))),
                new Shape<>("a long range", Value.RANGE, size -> ascii("bytes=0-" + "9".repeat(size))));
    }

    @Example
    void whatConnectionNamesIsRemovedInAnyCaseAndOrder() {
        HttpRequest request = HttpRequest.get("/");
        request.headers()
                .add("b", "1")
                .add("Host", "a")
                .add("Connection", "A, host")
                .add("kept", "2")
                .add("a", "3");
        request.headers()
                .add("connection", "c, B, connection")
                .add("ab", "4")
                .add("C", "5")
                .add("B", "6");
        assertEquals(
                "Host: a\r\nkept: 2\r\nab: 4\r\n",
                request.removeHopByHopHeaders().headers().toString());
    }

    private static Sample<Value> sample(Value value, Object text, String... parts) {
        return new Sample<>(value, ascii(text.toString()), List.of(parts));
    }

    private static String percentEncoded(String text) {
        return HexFormat.of().withPrefix("%").formatHex(text.getBytes(UTF_8));
    }

    private static List<String> asText(Collection<?> items) {
        return items.stream().map(Object::toString).toList();
    }

    private static List<String> namesAndValues(Parameters parameters) {
        return parameters.names().stream()
                .flatMap(name -> Stream.concat(Stream.of(name), parameters.getAll(name).stream()))
                .toList();
    }

    private static List<String> statusAndLength(HttpRequest request) throws IOException {
        List<Object> answer = FileResponse.of(request, NamedFile.of(SOME_FILE), "a.txt");
        var head = (HttpResponse) answer.getFirst();
        String length = Objects.requireNonNullElse(head.headers().get("Content-Length"), "0");
        answer.forEach(Ownership::discard);
        assertTrue(Long.parseLong(length) >= 0 && Long.parseLong(length) <= Files.size(SOME_FILE), length);
        return List.of(Integer.toString(head.status()), length);
    }
}
