package io.reactor.parsers;

import static io.reactor.parsers.Bytes.ascii;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.reactor.buffer.Buffer;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.codec.Decoder;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;

/** Shows that each way of being quadratic is caught. */
class GrowthTest {
    private enum Habit {
        NONE,
        SCANS_AGAIN,
        COPIES_AGAIN,
        ALLOCATES_AGAIN
    }

    @Example
    void goingOverHeldInputForEachByteIsCaught() throws Exception {
        List<String> caught = Growth.faultsOf(Wasteful.class, 1_000).stream()
                .map(fault -> fault.toString().split(":", 2)[0])
                .toList();
        assertEquals(
                Stream.of(Habit.values())
                        .skip(1)
                        .map(habit -> habit + ", a byte at a time")
                        .toList(),
                caught);
    }

    /** It is private, so that the contract's tests are not run on it. */
    private static final class Wasteful extends ParserContract<Habit> {
        @Override
        protected List<Habit> setups() {
            return List.of(Habit.values());
        }

        @Override
        protected Arbitrary<Sample<Habit>> samples() {
            throw new UnsupportedOperationException();
        }

        @Override
        protected List<Shape<Habit>> shapes() {
            return setups().stream()
                    .map(habit -> new Shape<>(habit.name(), habit, size -> ascii("a".repeat(size) + "\n")))
                    .toList();
        }

        @Override
        protected Outcome parse(Habit habit, Feed feed) {
            var transcript = new Transcript(_ -> false);
            var scratch = new byte[feed.bytes().length];
            return transcript.run(feed, new Decoder() {
                @Override
                protected Object decode(ChannelHandlerContext ctx, Buffer in) {
                    switch (habit) {
                        case NONE -> {}
                        case SCANS_AGAIN -> scratch[0] = (byte) in.indexOf((byte) '\n');
                        case COPIES_AGAIN -> in.getBytes(in.readerIndex(), scratch, 0, in.readableBytes());
                        case ALLOCATES_AGAIN -> scratch[0] = (new byte[in.readableBytes()])[0];
                    }
                    if (in.getByte(in.writerIndex() - 1) == '\n') {
                        transcript.messages.add(in.readString(in.readableBytes(), ISO_8859_1));
                    }
                    return null;
                }
            });
        }
    }
}
