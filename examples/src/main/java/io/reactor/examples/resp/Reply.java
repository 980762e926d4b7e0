package io.reactor.examples.resp;

import java.util.List;

/** The replies of the protocol's second version. */
sealed interface Reply {
    Reply OK = new Status("OK");
    Reply NIL = new Nil();

    /** One line that says what was done. */
    record Status(String text) implements Reply {}

    /** One line that says what went wrong. Its first word is the kind of failure. */
    record Failure(String text) implements Reply {}

    record Int(long value) implements Reply {}

    /** Any bytes. */
    record Bulk(String bytes) implements Reply {}

    /** The absence of a value. */
    record Nil() implements Reply {}

    record Array(List<Reply> items) implements Reply {}
}
