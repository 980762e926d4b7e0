package io.reactor.parsers;

import java.util.function.IntFunction;

/** One way for input to grow. The function is given about how many bytes to make. */
public record Shape<S>(String name, S setup, IntFunction<byte[]> ofSize) {}
