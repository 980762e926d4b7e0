package io.reactor.codec;

import io.reactor.channel.ChannelHandler;
import java.nio.ByteBuffer;
import java.util.function.Function;

/**
 * Codecs for protobuf messages. They know the protobuf library only through two functions, which they call on the
 * channel's loop, so any library will do. What the parser throws becomes the cause of a {@link CodecException}; if a
 * handler takes that, later messages are still read.
 *
 * {@snippet :
 * pipeline.addLast(Protobuf.delimited(Request::parseFrom, Reply.class, Reply::toByteArray), handler);
 * }
 */
public final class Protobuf {
    private Protobuf() {}

    /**
     * Returns a codec, for one channel, for messages of up to 16 MiB in {@link VarintFrames}.
     *
     * @param written the type of the messages to serialize, such as {@code MessageLite} for all. A written buffer counts
     *     as serialized already.
     */
    public static <T> ChannelHandler delimited(
            Parser parser, Class<T> written, Function<? super T, byte[]> serializer) {
        return delimited(parser, written, serializer, LengthFrames.DEFAULT_MAX_FRAME_BYTES);
    }

    /** As {@link #delimited(Parser, Class, Function)}, with another limit on a received message. */
    public static <T> ChannelHandler delimited(
            Parser parser, Class<T> written, Function<? super T, byte[]> serializer, int maxMessageBytes) {
        return new VarintFrames(maxMessageBytes, new ProtobufFrames<T>(parser, written, serializer));
    }

    /** Returns a sharable codec to put after any other framing codec: each buffer is one whole message. */
    public static <T> ChannelHandler frames(Parser parser, Class<T> written, Function<? super T, byte[]> serializer) {
        return new ProtobufFrames<T>(parser, written, serializer);
    }

    /** Makes a message of one frame, as a generated {@code parseFrom} does. */
    @FunctionalInterface
    public interface Parser {
        /**
         * Returns the message, which must not refer to the frame.
         *
         * @param frame valid only during the call: a copy of a small frame, or a read-only view of a large one
         */
        Object parse(ByteBuffer frame) throws Exception;
    }
}
