package io.reactor.codec;

import io.reactor.base.Promise;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.Transfer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Codecs that read buffers as {@code String}s and write any {@code CharSequence} as a buffer. Bytes that are not valid in
 * the charset, and characters that it cannot hold, are errors rather than question marks.
 */
public final class Strings {
    private Strings() {}

    /** Returns a sharable codec to put after a framing codec: each buffer is one whole string, even an empty one. */
    public static ChannelHandler frames(Charset charset) {
        return new Frames(charset);
    }

    /**
     * Returns a codec, for one channel, for unframed text. Strings come as they arrive, and a character split across reads
     * is kept whole.
     */
    public static ChannelHandler stream(Charset charset) {
        return new Unframed(charset);
    }

    private static CodecException invalid(Charset charset, CharacterCodingException cause) {
        return new CodecException("The text is not valid " + charset.name(), cause);
    }

    private static final class Frames extends FrameConverter {
        private static final Delimiters UTF_8_REPLACEMENT = new Delimiters(new byte[] {'?'});

        private final Charset charset;
        private final boolean isUtf8;

        Frames(Charset charset) {
            this.charset = Objects.requireNonNull(charset, "charset");
            isUtf8 = charset.equals(StandardCharsets.UTF_8);
        }

        @Override
        boolean serializes(Object message) {
            return message instanceof CharSequence;
        }

        // String's own conversions are by far the fastest, but replace what they cannot convert. The strict ones run
        // only when the result shows that this may have happened.

        @Override
        String parse(Buffer frame, int length) throws CodecException {
            try {
                String text = frame.toString(charset);
                if (text.indexOf('\uFFFD') >= 0) {
                    charset.newDecoder().decode(ByteBuffer.wrap(frame.toByteArray()));
                }
                return text;
            } catch (CharacterCodingException e) {
                throw invalid(charset, e);
            }
        }

        @Override
        byte[] serialize(Object message) throws CodecException {
            String text = message.toString();
            byte[] bytes = text.getBytes(charset);
            try {
                boolean isIntact = isUtf8 && UTF_8_REPLACEMENT.areSurelyAbsentFrom(bytes);
                if (!isIntact && !new String(bytes, charset).equals(text)) {
                    charset.newEncoder().encode(CharBuffer.wrap(text));
                }
                return bytes;
            } catch (CharacterCodingException e) {
                throw invalid(charset, e);
            }
        }
    }

    private static final class Unframed extends Decoder {
        private static final int MAX_BYTES_PER_STRING = 64 << 10;

        // Both last as long as the stream, so that a byte order mark or a shift state does too.
        private final CharsetDecoder decoder;
        private final CharsetEncoder encoder;
        // Tries text first, because a refused write would leave the encoder in a state that the peer never saw.
        private final @Nullable CharsetEncoder trial;

        Unframed(Charset charset) {
            decoder = charset.newDecoder();
            encoder = charset.newEncoder();
            trial = charset.equals(StandardCharsets.UTF_8) ? null : charset.newEncoder();
        }

        @Override
        protected @Nullable Object decode(ChannelHandlerContext ctx, Buffer in) throws CodecException {
            var bytes = new byte[Math.min(in.readableBytes(), MAX_BYTES_PER_STRING)];
            in.getBytes(in.readerIndex(), bytes, 0, bytes.length);
            ByteBuffer source = ByteBuffer.wrap(bytes);
            CharBuffer text = CharBuffer.allocate((int) Math.ceil(bytes.length * (double) decoder.maxCharsPerByte()));
            CoderResult result = decoder.decode(source, text, false);
            in.skipBytes(source.position());
            // The text before a fault goes first; the next call meets the fault again.
            if (text.position() > 0) {
                return text.flip().toString();
            }
            check(result);
            return null;
        }

        @Override
        public boolean passesTransfer(Transfer transfer) {
            return true;
        }

        @Override
        public void write(ChannelHandlerContext ctx, Object message, @Nullable Promise<Channel> promise)
                throws CodecException {
            ctx.write(message instanceof CharSequence text ? encode(ctx, text) : message, promise);
        }

        private Buffer encode(ChannelHandlerContext ctx, CharSequence text) throws CodecException {
            CharBuffer source = CharBuffer.wrap(text.toString().toCharArray());
            ByteBuffer bytes = ByteBuffer.allocate((int) Math.ceil(text.length() * (double) encoder.maxBytesPerChar()));
            if (trial != null) {
                check(trial.reset().encode(source.duplicate(), bytes.duplicate(), true));
            }
            check(encoder.encode(source, bytes, false));
            if (source.hasRemaining()) {
                check(CoderResult.malformedForLength(source.remaining()));
            }
            return ctx.allocator().allocate(bytes.position()).writeBytes(bytes.flip());
        }

        private void check(CoderResult result) throws CodecException {
            try {
                if (result.isError()) {
                    result.throwException();
                }
            } catch (CharacterCodingException e) {
                throw invalid(decoder.charset(), e);
            }
        }
    }
}
