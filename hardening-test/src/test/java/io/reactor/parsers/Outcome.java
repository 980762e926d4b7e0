package io.reactor.parsers;

import java.util.List;

/**
 * What a parser made of its input.
 *
 * @param messages the whole messages, as text
 * @param refusal the error that came before the end of input, or null
 * @param isClean whether the end of input brought no error either
 */
public record Outcome(List<String> messages, Throwable refusal, boolean isClean) {
    public static Outcome of(List<String> messages) {
        return new Outcome(messages, null, true);
    }

    public static Outcome refused(Throwable cause) {
        return new Outcome(List.of(), cause, false);
    }
}
