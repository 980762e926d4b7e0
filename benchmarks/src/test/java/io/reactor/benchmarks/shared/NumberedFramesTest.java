package io.reactor.benchmarks.shared;

import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;

class NumberedFramesTest {
    @Test
    void takesEachReplyOnceAndInOrder() {
        var frames = new NumberedFrames();
        byte[] first = frames.next().clone();
        frames.check(first, 0);
        assertThrows(IllegalStateException.class, () -> frames.check(first, 0));
        assertThrows(IllegalStateException.class, () -> new NumberedFrames().check(first, 1));
    }
}
