package io.reactor.stress.simulation;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/** One run's dice, the log of what happened, and the first promise that was broken. */
final class Script {
    private static final byte[] NOISE = new byte[1 << 18];

    static {
        new SplittableRandom(0).nextBytes(NOISE);
    }

    /** Once set, nothing is delayed and handlers do nothing of their own, so that all that is owed must arrive. */
    boolean calm;

    private final SplittableRandom random;
    private final List<Object[]> log = new ArrayList<>();
    private AssertionError violation;

    Script(long seed) {
        random = new SplittableRandom(seed);
    }

    static MemorySegment noise(int offset, int length) {
        return MemorySegment.ofArray(NOISE).asSlice(offset, length);
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    boolean oneIn(int chances) {
        return below(chances) == 0;
    }

    /** As {@link #oneIn}, but never once it is calm. */
    boolean mishap(int chances) {
        return !calm && oneIn(chances);
    }

    <T> T pick(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    /** Mostly small, sometimes past the size that is copied, and seldom past the size that is always linked. */
    int size() {
        return 1 + below(oneIn(5) ? (oneIn(10) ? 40_000 : 3_000) : 60);
    }

    void note(Object... words) {
        log.add(words);
    }

    /** Does not throw, since the pipeline would catch it. */
    void check(boolean holds, String promise) {
        if (!holds && violation == null) {
            violation = new AssertionError(promise);
            note("BROKEN:", promise);
        }
    }

    AssertionError violation() {
        return violation;
    }

    String log() {
        return log.stream()
                .map(words -> Arrays.stream(words).map(String::valueOf).collect(Collectors.joining(" ")))
                .collect(Collectors.joining("\n"));
    }
}
