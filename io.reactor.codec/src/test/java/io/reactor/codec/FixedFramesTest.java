package io.reactor.codec;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import org.junit.jupiter.api.Test;

class FixedFramesTest extends CodecFixture {
    @Test
    void everySplitGivesTheSameFrames() {
        assertEquals(List.of("abc", "def"), verifiedFrames(() -> FixedFrames.of(3), "abcdef"));
        assertEquals(List.of("abcd", "CodecException"), verifiedFrames(() -> FixedFrames.of(4), "abcdef"));
        assertEquals(List.of(), verifiedFrames(() -> FixedFrames.of(1), ""));
    }

    @Test
    void theSizeMustBePositive() {
        assertThrows(IllegalArgumentException.class, () -> FixedFrames.of(0));
    }
}
