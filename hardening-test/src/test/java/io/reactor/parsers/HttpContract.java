package io.reactor.parsers;

import static io.reactor.parsers.Bytes.ascii;
import static io.reactor.parsers.Bytes.repeated;

import java.util.List;
import java.util.function.IntFunction;

/** What the tests of HTTP's codecs share. */
abstract class HttpContract extends ParserContract<Mode> {
    @Override
    protected final List<Mode> setups() {
        return List.of(Mode.values());
    }

    static Shape<Mode> shape(String name, Mode mode, IntFunction<String> ofSize) {
        return new Shape<>(name, mode, size -> ascii(ofSize.apply(size)));
    }

    /** Returns the shapes of an HTTP/1.1 message that begins with these lines. */
    static List<Shape<Mode>> shapesAfter(String start) {
        String chunked = start + "Transfer-Encoding: chunked\r\n\r\n";
        return List.of(
                shape("a long value", Mode.WHOLE, size -> start + "a: " + "b".repeat(size) + "\r\n\r\n"),
                shape("a long name", Mode.WHOLE, size -> start + "a".repeat(size) + ": b\r\n\r\n"),
                shape("many fields", Mode.WHOLE, size -> start + repeated("a: bcd\r\n", size) + "\r\n"),
                shape("empty lines first", Mode.WHOLE, size -> repeated("\r\n", size) + start + "\r\n"),
                shape(
                        "many fields that Connection names",
                        Mode.WHOLE,
                        size -> start + "Connection: " + Bytes.numbered("x%05d,", size / 3) + "\r\n"
                                + Bytes.numbered("x%05d: abcd\r\n", 2 * size / 3) + "\r\n"),
                shape("a body", Mode.WHOLE, size -> start + "Content-Length: " + size + "\r\n\r\n" + "a".repeat(size)),
                shape("small chunks", Mode.WHOLE, size -> chunked + repeated("1\r\na\r\n", size) + "0\r\n\r\n"),
                shape("streamed chunks", Mode.STREAMED, size -> chunked + repeated("1\r\na\r\n", size) + "0\r\n\r\n"),
                shape("chunk extensions", Mode.WHOLE, size -> chunked + "0" + repeated(";a=\"b\"", size) + "\r\n\r\n"),
                shape("trailers", Mode.WHOLE, size -> chunked + "0\r\n" + repeated("a: bcd\r\n", size) + "\r\n"),
                shape("many messages", Mode.WHOLE, size -> repeated(chunked + "0\r\n\r\n", size)),
                shape(
                        "many messages, each after an empty line",
                        Mode.WHOLE,
                        size -> repeated("\r\n" + start + "Content-Length: 0\r\n\r\n", size)));
    }

    /** Returns a sample that our encoders do not write, with one message. */
    static Sample<Mode> written(String wire, String start, String body) {
        return new Sample<>(Mode.WHOLE, ascii(wire), List.of(Content.describe(start, List.of(), body, List.of())));
    }
}
