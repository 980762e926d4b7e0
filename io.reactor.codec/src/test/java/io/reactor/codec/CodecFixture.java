package io.reactor.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ChannelPipeline;
import io.reactor.channel.TypedHandler;
import io.reactor.channel.testing.EmbeddedChannel;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** An embedded channel that is checked for leaks after each test. Bytes are shown as strings of Latin-1. */
abstract class CodecFixture {
    static final String END = "<end>";

    /** What got past the codecs: messages, the names of errors, and the end of input. */
    final List<Object> seen = new ArrayList<>();

    final List<Throwable> errors = new ArrayList<>();
    final EmbeddedChannel embedded = new EmbeddedChannel();
    final Channel channel = embedded.channel();
    final ChannelPipeline pipeline = channel.pipeline();

    /** Runs after each message has been noted. */
    Consumer<Object> reaction = _ -> {};

    @AfterEach
    void closeAndCheckLeaks() {
        embedded.close();
    }

    /** Adds the handlers under the names "0", "1" and so on, and then the observer. */
    void install(ChannelHandler... handlers) {
        for (int i = 0; i < handlers.length; i++) {
            pipeline.addLast(Integer.toString(i), handlers[i]);
        }
        pipeline.addLast(new Observer());
    }

    void when(Object message, Runnable action) {
        reaction = arrived -> {
            if (arrived.equals(message)) {
                action.run();
            }
        };
    }

    Buffer buffer(String bytes) {
        return embedded.allocator().copyOf(bytes, ISO_8859_1);
    }

    void receive(String... reads) {
        for (String read : reads) {
            embedded.writeInbound(buffer(read));
        }
    }

    /** Checks what was seen since the last check. */
    void assertSeen(Object... expected) {
        embedded.runPendingTasks();
        assertEquals(List.of(expected), seen);
        seen.clear();
    }

    void assertErrorSays(String part) {
        assertEquals(1, errors.size(), errors::toString);
        assertTrue(errors.getFirst().getMessage().contains(part), errors::toString);
    }

    /** Returns all that was sent since the last call. */
    String sent() {
        var all = new StringBuilder();
        for (Buffer part; (part = embedded.readOutbound(Buffer.class)) != null; ) {
            all.append(text(part));
            part.release();
        }
        return all.toString();
    }

    long usedBytes() {
        return embedded.allocator().stats().usedBytes();
    }

    static byte[] bytes(String text) {
        return text.getBytes(ISO_8859_1);
    }

    static String hex(String digits) {
        return new String(HexFormat.of().parseHex(digits.replace(" ", "")), ISO_8859_1);
    }

    static String text(Buffer buffer) {
        return buffer.toString(ISO_8859_1);
    }

    /** Returns the frames that every split gives, followed by the name of the error if there is one. */
    static List<String> verifiedFrames(Supplier<ChannelHandler> decoder, String input) {
        var result = DecoderVerifier.verify(
                decoder,
                bytes(input),
                frames -> frames.stream().map(frame -> text((Buffer) frame)).toList());
        return Stream.concat(
                        result.messages().stream(),
                        Stream.ofNullable(result.error()).map(CodecFixture::nameOf))
                .toList();
    }

    static Decoder decoder(Step step) {
        return new Decoder() {
            @Override
            protected Object decode(ChannelHandlerContext ctx, Buffer in) throws Exception {
                return step.decode(ctx, in);
            }
        };
    }

    static <T> Encoder<T> encoder(Class<T> type, BiConsumer<T, Buffer> step) {
        return new Encoder<>(type) {
            @Override
            protected void encode(ChannelHandlerContext ctx, T message, Buffer out) {
                step.accept(message, out);
            }
        };
    }

    private static String nameOf(Throwable error) {
        return error.getClass().getSimpleName();
    }

    interface Step {
        Object decode(ChannelHandlerContext ctx, Buffer in) throws Exception;
    }

    private final class Observer extends TypedHandler<Object> {
        Observer() {
            super(Object.class);
        }

        @Override
        protected void messageReceived(ChannelHandlerContext ctx, Object message) {
            seen.add(message instanceof Buffer buffer ? text(buffer) : message);
            reaction.accept(seen.getLast());
        }

        @Override
        public void channelInputEnded(ChannelHandlerContext ctx) {
            seen.add(END);
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
            errors.add(cause);
            seen.add(nameOf(cause));
            reaction.accept(seen.getLast());
        }
    }
}
