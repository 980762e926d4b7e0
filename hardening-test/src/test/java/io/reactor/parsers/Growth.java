package io.reactor.parsers;

import java.util.ArrayList;
import java.util.List;

/** Compares a parser's {@link Work} on some input with that on ten times as much, whole and a byte at a time. */
public final class Growth {
    private static final int FACTOR = 10;

    /** Linear work grows tenfold, or up to twice that if a buffer has just doubled. Quadratic work grows 100-fold. */
    private static final int MOST_GROWTH = 2 * FACTOR;

    private static final ClassLoader COUNTING = new CountingLoader();

    private Growth() {}

    static List<?> faultsOf(Class<?> contract, int size) throws ReflectiveOperationException {
        Thread thread = Thread.currentThread();
        ClassLoader usual = thread.getContextClassLoader();
        thread.setContextClassLoader(COUNTING);
        try {
            return (List<?>) COUNTING.loadClass(Growth.class.getName())
                    .getMethod("measure", String.class, int.class)
                    .invoke(null, contract.getName(), size);
        } finally {
            thread.setContextClassLoader(usual);
        }
    }

    /** Runs among the classes that count. */
    public static List<String> measure(String contract, int size) throws Exception {
        return measureAll(ParserContract.named(contract), size);
    }

    private static <S> List<String> measureAll(ParserContract<S> parser, int size) throws Exception {
        var faults = new ArrayList<String>();
        for (Shape<S> shape : parser.shapes()) {
            byte[] small = shape.ofSize().apply(size);
            byte[] large = shape.ofSize().apply(FACTOR * size);
            for (boolean whole : parser.takesPieces() ? List.of(true, false) : List.of(true)) {
                // Loading classes would add to the first figure, and so hide growth.
                workOn(parser, shape, small, whole);
                Work before = workOn(parser, shape, small, whole);
                Work after = workOn(parser, shape, large, whole);
                if (isSteep(before, after, large.length)) {
                    faults.add(
                            shape.name() + (whole ? ", whole: " : ", a byte at a time: ") + before + ", then " + after);
                }
            }
        }
        return faults;
    }

    /** A few copies of the input are linear, even if the smaller one needed none. */
    private static boolean isSteep(Work before, Work after, long inputBytes) {
        return after.branches() > MOST_GROWTH * before.branches()
                || after.copiedBytes() > MOST_GROWTH * before.copiedBytes() + 4 * inputBytes
                || after.allocatedBytes() > MOST_GROWTH * before.allocatedBytes();
    }

    private static <S> Work workOn(ParserContract<S> parser, Shape<S> shape, byte[] input, boolean whole)
            throws Exception {
        Work start = Work.soFar();
        Outcome outcome = parser.parse(shape.setup(), Feed.forCounting(input, whole ? input.length : 1));
        Work work = Work.soFar().since(start);
        if (outcome.refusal() != null || outcome.messages().isEmpty()) {
            throw new AssertionError("This input was not read to its end: " + shape.name(), outcome.refusal());
        }
        return work;
    }
}
