package io.reactor.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.Future;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.testing.EmbeddedChannel;
import java.nio.channels.ClosedChannelException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EncoderTest extends CodecFixture {
    @Test
    void itEncodesItsTypeAndPassesOthers() {
        install(encoder(Integer.class, (count, out) -> out.writeBytes(bytes("x".repeat(count)))));
        Future<Channel> empty = channel.writeWithFuture(0);
        embedded.writeOutbound(1000, buffer("y"));
        assertEquals("x".repeat(1000) + "y", sent());
        assertTrue(empty.isSuccess());
    }

    @Test
    void theMessageIsReleasedUnlessKept() {
        install(encoder(Buffer.class, (in, out) -> out.writeBytes(in.readableBytes() > 1 ? in.keep() : in)));
        Buffer released = buffer("a");
        try (Buffer kept = buffer("bc")) {
            embedded.writeOutbound(released, kept);
            assertTrue(released.isReleased());
            assertFalse(kept.isReleased());
        }
    }

    @Test
    void aFailureSendsNothingAndLeavesTheChannelUsable() {
        install(encoder(Buffer.class, (in, out) -> out.writeByte('>').writeShort(in.readShort())));
        assertInstanceOf(
                IndexOutOfBoundsException.class,
                channel.writeWithFuture(buffer("a")).cause());
        embedded.writeOutbound(buffer("bc"));
        assertEquals(">bc", sent());
    }

    @Test
    void anEncoderWithoutStateIsShared() {
        var encoder = encoder(Buffer.class, (in, out) -> out.writeByte('>').writeBytes(in));
        install(encoder, encoder);
        embedded.writeOutbound(buffer("a"));
        assertEquals(">>a", sent());
    }

    @ParameterizedTest
    @CsvSource({"1, true", "1, false", "5000, true", "5000, false"})
    void aWriteAfterTheEndFailsThroughEveryCodec(int length, boolean close) {
        List<ChannelHandler> codecs = List.of(
                LengthFrames.int32(),
                DelimitedFrames.lines(),
                FixedFrames.of(length),
                Strings.frames(UTF_8),
                Strings.stream(UTF_8),
                encoder(String.class, (text, out) -> out.writeString(text, UTF_8)));
        String text = "x".repeat(length);
        for (ChannelHandler codec : codecs) {
            try (var ended = new EmbeddedChannel(codec)) {
                Future<Channel> _ =
                        close ? ended.channel().close() : ended.channel().shutdownOutput();
                for (Object message : List.of(text, buffer(text))) {
                    assertInstanceOf(
                            ClosedChannelException.class,
                            ended.channel().writeWithFuture(message).cause());
                }
                assertNull(ended.readOutbound(Object.class));
            }
        }
        assertEquals(0, usedBytes());
    }
}
