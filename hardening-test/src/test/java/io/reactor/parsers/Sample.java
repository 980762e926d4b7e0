package io.reactor.parsers;

import java.util.HexFormat;
import java.util.List;

/** Valid input, and what the parser must make of it. */
@SuppressWarnings("ArrayRecordComponent") // Samples are never compared.
public record Sample<S>(S setup, byte[] wire, List<String> messages) {
    @Override
    public String toString() {
        return setup + " " + HexFormat.of().formatHex(wire);
    }
}
