package io.reactor.codec;

import io.reactor.base.internal.Ownership;
import io.reactor.buffer.Buffer;
import io.reactor.buffer.internal.ContiguousBuffer;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.Function;

/**
 * Converts with an application's functions. {@link VarintFrames} also calls it directly, on its own input.
 *
 * @param <T> the type of the messages that are written
 */
final class ProtobufFrames<T> extends FrameConverter {
    /** Up to this size a copy costs less than a view, and protobuf-java reads an array without a copy of its own. */
    private static final int MAX_COPIED_BYTES = 1024;

    private final Protobuf.Parser parser;
    private final Class<T> written;
    private final Function<? super T, byte[]> serializer;

    ProtobufFrames(Protobuf.Parser parser, Class<T> written, Function<? super T, byte[]> serializer) {
        this.parser = Objects.requireNonNull(parser, "parser");
        this.written = Objects.requireNonNull(written, "written");
        this.serializer = Objects.requireNonNull(serializer, "serializer");
    }

    /** Reads this many bytes, even if they do not parse. */
    @Override
    Object parse(Buffer in, int length) throws CodecException {
        ByteBuffer view = readView(in, length);
        try {
            return Objects.requireNonNull(parser.parse(view), "The parser returned null");
        } catch (Exception e) {
            throw new CodecException("A frame of " + length + " bytes is not a valid message: " + e, e);
        } finally {
            // A view that is kept by mistake looks empty.
            view.limit(0);
        }
    }

    @Override
    boolean serializes(Object message) {
        return written.isInstance(message);
    }

    /** Takes the message, even if it throws. */
    @Override
    byte[] serialize(Object message) {
        try {
            return serializer.apply(written.cast(message));
        } finally {
            Ownership.discard(message);
        }
    }

    private static ByteBuffer readView(Buffer in, int length) {
        if (length > MAX_COPIED_BYTES && in instanceof ContiguousBuffer whole && whole.isLendable()) {
            ByteBuffer view =
                    whole.readableSegment().asSlice(0, length).asReadOnly().asByteBuffer();
            in.skipBytes(length);
            return view;
        }
        var copy = new byte[length];
        in.readBytes(copy);
        return ByteBuffer.wrap(copy);
    }
}
