package io.reactor.examples.resp;

import java.util.List;
import java.util.Locale;

/**
 * A request: a name, and its arguments. Here and in {@link Reply}, each char of a string stands for one byte, as in
 * ISO 8859-1. So any bytes survive, and they can be the key of a map.
 */
record Command(String name, List<String> arguments) {
    static Command of(List<String> words) {
        return new Command(words.getFirst().toLowerCase(Locale.ROOT), List.copyOf(words.subList(1, words.size())));
    }
}
