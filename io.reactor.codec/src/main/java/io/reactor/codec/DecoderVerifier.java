package io.reactor.codec;

import io.reactor.base.internal.Ownership;
import io.reactor.buffer.Buffer;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ReadPause;
import io.reactor.channel.testing.EmbeddedChannel;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Tests that a decoder gives the same result however its input is split, and leaks nothing. It tries the input whole, cut
 * in two at every offset, a byte at a time, in seeded random pieces, and with a reader that pauses after each message,
 * so the time taken grows with the square of the input's length. All of it runs on the caller's thread.
 *
 * {@snippet :
 * var result = DecoderVerifier.verify(MyDecoder::new, bytes);
 * assertEquals(List.of(new Greeting("hello")), result.messages());
 * }
 */
public final class DecoderVerifier {
    private static final int RANDOM_SPLITS = 16;

    private DecoderVerifier() {}

    /**
     * Compares messages with {@code equals}, after turning each {@link Buffer} into a {@link ByteBuffer}.
     *
     * @throws AssertionError naming a split that gave another result, or that leaked a buffer
     */
    public static Result<List<Object>> verify(Supplier<? extends ChannelHandler> decoder, byte[] input) {
        return verify(
                decoder,
                input,
                messages -> messages.stream()
                        .map(message ->
                                message instanceof Buffer bytes ? ByteBuffer.wrap(bytes.toByteArray()) : message)
                        .toList());
    }

    /**
     * Compares a summary of each run's messages, for messages that hold buffers, have no {@code equals}, or may be cut
     * differently from run to run. The messages are released after the summary is made.
     */
    public static <T> Result<T> verify(
            Supplier<? extends ChannelHandler> decoder, byte[] input, Function<List<Object>, T> summary) {
        Result<T> whole = run(decoder, input, List.of(), false, summary);
        for (List<Integer> cuts : splitsOf(input.length)) {
            whole.requireSame(run(decoder, input, cuts, false, summary), describe(cuts, false));
        }
        whole.requireSame(run(decoder, input, List.of(), true, summary), describe(List.of(), true));
        return whole;
    }

    private static List<List<Integer>> splitsOf(int length) {
        var splits = new ArrayList<List<Integer>>();
        for (int cut = 1; cut < length; cut++) {
            splits.add(List.of(cut));
        }
        if (length > 2) {
            splits.add(IntStream.range(1, length).boxed().toList());
            var random = new Random(length);
            for (int i = 0; i < RANDOM_SPLITS; i++) {
                splits.add(random.ints(2 + random.nextInt(length / 2), 1, length)
                        .distinct()
                        .sorted()
                        .boxed()
                        .toList());
            }
        }
        return splits;
    }

    private static <T> Result<T> run(
            Supplier<? extends ChannelHandler> decoder,
            byte[] input,
            List<Integer> cuts,
            boolean pausing,
            Function<List<Object>, T> summary) {
        var collector = new Collector();
        var embedded = new EmbeddedChannel(decoder.get(), collector);
        try {
            ReadPause pause = pausing ? embedded.channel().pauseReads() : null;
            for (int i = 0; i <= cuts.size(); i++) {
                byte[] piece = Arrays.copyOfRange(
                        input, i == 0 ? 0 : cuts.get(i - 1), i < cuts.size() ? cuts.get(i) : input.length);
                embedded.writeInbound(embedded.allocator().copyOf(piece));
            }
            embedded.endInput();
            for (int seen = -1; pause != null && seen < collector.messages.size(); ) {
                seen = collector.messages.size();
                pause.readOne();
                embedded.runPendingTasks();
            }
            return new Result<T>(summary.apply(List.copyOf(collector.messages)), collector.error);
        } finally {
            collector.messages.forEach(Ownership::discard);
            closeAndCheckLeaks(embedded, describe(cuts, pausing));
        }
    }

    private static void closeAndCheckLeaks(EmbeddedChannel embedded, String split) {
        try {
            embedded.close();
        } catch (IllegalStateException leak) {
            throw new AssertionError(split + ": " + leak.getMessage(), leak);
        }
    }

    private static String describe(List<Integer> cuts, boolean pausing) {
        return pausing
                ? "With a reader that pauses"
                : cuts.isEmpty() ? "With the input whole" : "With the input cut at " + cuts;
    }

    /**
     * What the decoder made of the input, whichever way it was split.
     *
     * @param <T> the type of the summary
     * @param messages the messages, or their summary
     * @param error the first error, which had the same class in each run, or null
     */
    public record Result<T>(T messages, @Nullable Throwable error) {
        private void requireSame(Result<T> other, String split) {
            boolean sameError = (error == null || other.error == null)
                    ? error == null && other.error == null
                    : error.getClass().equals(other.error.getClass());
            if (!sameError || !Objects.deepEquals(messages, other.messages)) {
                throw new AssertionError(
                        split + " the decoder gave " + other + ", but with it whole " + this, other.error);
            }
        }
    }

    private static final class Collector extends ChannelHandler {
        final List<Object> messages = new ArrayList<>();

        @Nullable
        Throwable error;

        @Override
        public void channelRead(ChannelHandlerContext ctx, Object message) {
            messages.add(message);
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
            error = error == null ? cause : error;
        }
    }
}
