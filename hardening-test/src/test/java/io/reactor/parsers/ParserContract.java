package io.reactor.parsers;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tag;

/**
 * What every parser promises. A subclass says how to make valid input and how to run the parser, and inherits the tests.
 *
 * @param <S> the ways in which the parser can be set up
 */
public abstract class ParserContract<S> {
    private static final String SEED = "25";
    private static final int CORPUS_SIZE = 60;

    protected abstract List<S> setups();

    /** Returns valid input, which our own encoder has written wherever there is one. */
    protected abstract Arbitrary<Sample<S>> samples();

    /** Throws if the parser leaks, or gives an error that is not documented. */
    protected abstract Outcome parse(S setup, Feed feed) throws Exception;

    /** Returns each way in which valid input can be long. */
    protected abstract List<Shape<S>> shapes();

    /** A parser that is always given whole input says no. */
    protected boolean takesPieces() {
        return true;
    }

    @Provide
    public final Arbitrary<Sample<S>> valid() {
        return samples();
    }

    @Property(seed = SEED)
    public final void whatWasWrittenIsReadBackHoweverItIsCut(@ForAll("valid") Sample<S> sample, @ForAll int cuts)
            throws Exception {
        Outcome outcome = parse(sample.setup(), Feed.cutAtRandom(sample.wire(), cuts));
        assertNull(outcome.refusal());
        assertEquals(sample.messages(), outcome.messages());
    }

    @Property(seed = SEED)
    public final void damagedInputGivesOnlyDocumentedErrorsAndLeaksNothing(
            @ForAll("valid") Sample<S> sample, @ForAll long seed) throws Exception {
        var random = new Random(seed ^ Arrays.hashCode(sample.wire()));
        S other = setups().get(random.nextInt(setups().size()));
        check(sample.setup(), Bytes.damaged(sample.wire(), random), random.nextInt());
        check(other, Bytes.damaged(sample.wire(), random), random.nextInt());
    }

    @Example
    public final void tenTimesTheInputIsTenTimesTheWork() throws Exception {
        assertEquals(List.of(), Growth.faultsOf(getClass(), 1_000));
    }

    @Example
    @Tag("long")
    public final void tenTimesALargeInputIsTenTimesTheWork() throws Exception {
        assertEquals(List.of(), Growth.faultsOf(getClass(), 20_000));
    }

    @Example
    @Tag("long")
    public final void jazzerFindsNoFault() throws Exception {
        var random = new Random(Long.parseLong(SEED));
        var generator = samples().generator(CORPUS_SIZE);
        List<byte[]> corpus = Stream.generate(() -> generator.next(random).value())
                .limit(CORPUS_SIZE)
                .map(sample -> FuzzTarget.inputOf(setups().indexOf(sample.setup()), sample.wire()))
                .toList();
        Fuzzer.run(getClass(), corpus);
    }

    /** Holds for any bytes at all. */
    final void check(S setup, byte[] input, int cuts) throws Exception {
        Outcome whole = parse(setup, Feed.whole(input));
        if (takesPieces()) {
            Outcome cut = parse(setup, Feed.cutAtRandom(input, cuts));
            assertTrue(
                    whole.messages().equals(cut.messages()) && whole.isClean() == cut.isClean(),
                    () -> "Whole it gave " + whole + ", but cut " + cut);
        }
    }

    static ParserContract<?> named(String className) throws ReflectiveOperationException {
        var constructor = Class.forName(className).getDeclaredConstructor();
        constructor.setAccessible(true);
        return (ParserContract<?>) constructor.newInstance();
    }
}
