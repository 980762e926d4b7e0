package io.reactor.stress.simulation;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.ReadPause;
import io.reactor.codec.Encoder;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Between its turns the loop has no thread, so that this one cuts in at exactly the worst moment. */
class AnotherThreadTest {
    private static final int KIB = 1 << 10;

    private final CalmConnection connection = new CalmConnection();
    private final Channel channel = connection.channel();
    private final List<Integer> reads = new ArrayList<>();
    private final ChannelHandler reader =
            ChannelHandler.onRead(Buffer.class, (_, bytes) -> reads.add(bytes.readableBytes()));

    @AfterEach
    void shutDown() {
        connection.shutDown();
    }

    @Test
    void aHandlerGetsWhatArrivesAfterItWasAdded() {
        channel.pipeline().addLast(reader);
        peerSends(5);
        assertEquals(List.of(5), reads);
    }

    @Test
    void aPauseHoldsWhatArrivesAfterItWasTaken() {
        channel.pipeline().addLast(reader);
        connection.runUntilIdle();
        ReadPause pause = channel.pauseReads();
        peerSends(5);
        assertEquals(List.of(), reads);
        pause.resume();
        connection.runUntilIdle();
        assertEquals(List.of(5), reads);
    }

    @Test
    void aPauseThatTheLoopResumesBeforeItHasHeardOfItDoesNotHold() {
        var pause = new AtomicReference<ReadPause>();
        channel.pipeline().addLast(reader);
        channel.setOption(ChannelOption.TCP_NODELAY, true)
                .addListener(_ -> pause.get().resume());
        pause.set(channel.pauseReads());
        peerSends(5);
        assertEquals(List.of(5), reads);
    }

    @Test
    void aHandlerThatHasMissedInputIsRefusedExceptOnTheLoop() {
        peerSends(5);
        var refusal = assertThrows(
                IllegalStateException.class, () -> channel.pipeline().addLast(reader));
        assertTrue(refusal.getMessage().contains("thrown away input"), refusal.getMessage());
        assertEquals(List.of(), channel.pipeline().names());

        channel.eventLoop().execute(() -> channel.pipeline().addLast(reader));
        connection.runUntilIdle();
        peerSends(3);
        assertEquals(List.of(3), reads);
    }

    @Test
    void aHandlerThatDoesNotReadMayComeLate() {
        peerSends(5);
        channel.pipeline().addLast(new Filler());
        channel.write(7);
        connection.runUntilIdle();
        assertEquals(7, connection.bytesAtPeer());
    }

    @Test
    void aLinkThatHasMissedInputIsRefusedAtBothEnds() {
        var other = new CalmConnection();
        peerSends(5);
        assertThrows(IllegalStateException.class, () -> other.channel().link(channel));
        assertEquals(List.of(), other.channel().pipeline().names());
        other.shutDown();
    }

    @Test
    void inputThatIsLostWhileAnEditIsOnItsWayAbortsTheChannel() {
        channel.pipeline().addLast(ChannelHandler.onRead((ctx, message) -> {
            connection.loop.asAnotherThread(() -> ctx.pipeline().addLast(reader));
            ctx.fireChannelRead(message);
        }));
        peerSends(5);
        assertInstanceOf(IllegalStateException.class, channel.closeCause());
    }

    @Test
    void objectsOfUnknownSizeCountAsWhatEarlierOnesTurnedOutToBe() {
        channel.pipeline().addLast(new Filler());
        assertEquals(16, writeWhileWritable(32 * KIB), "before any was encoded");
        connection.runUntilIdle();
        assertEquals(3, writeWhileWritable(32 * KIB));
        learnThatObjectsAreSmall();
        assertTrue(writeWhileWritable(1) > 1_000);
    }

    @Test
    void aWriterThatHonoursWritabilityNeverMeetsTheLimit() {
        channel.pipeline().addLast(new Filler());
        channel.setOption(ChannelOption.WRITE_LIMIT_BYTES, 100L * KIB);
        learnThatObjectsAreSmall();
        int before = connection.bytesAtPeer();

        connection.setPeerReading(false);
        int written = writeWhileWritable(4 * KIB);
        connection.runUntilIdle();
        channel.write(1);
        connection.runUntilIdle();
        assertNull(channel.closeCause());

        connection.setPeerReading(true);
        connection.runUntilIdle();
        assertEquals(written * 4 * KIB + 1, connection.bytesAtPeer() - before);
    }

    @Test
    void aWriterThatIgnoresWritabilityStillMeetsTheLimit() {
        channel.pipeline().addLast(new Filler());
        channel.setOption(ChannelOption.WRITE_LIMIT_BYTES, 100L * KIB);
        connection.setPeerReading(false);
        for (int i = 0; i < 500; i++) {
            channel.write(4 * KIB);
        }
        connection.runUntilIdle();
        assertFalse(channel.isOpen());
        assertTrue(channel.closeCause().getMessage().contains("WRITE_LIMIT_BYTES"));
    }

    @Test
    void aGuessNeverCountsTowardsTheLimit() {
        channel.pipeline().addLast(new Filler());
        for (int i = 0; i < 20_000; i++) {
            channel.write(1);
        }
        connection.runUntilIdle();
        assertEquals(20_000, connection.bytesAtPeer());
    }

    private void peerSends(int bytes) {
        connection.wire.peerSends(bytes);
        connection.runUntilIdle();
    }

    private int writeWhileWritable(int encodedBytes) {
        int count = 0;
        for (; channel.isWritable(); count++) {
            channel.write(encodedBytes);
        }
        return count;
    }

    private void learnThatObjectsAreSmall() {
        for (int i = 0; i < 20; i++) {
            channel.write(1);
            connection.runUntilIdle();
        }
    }

    /** Turns a number into that many bytes. */
    private static final class Filler extends Encoder<Integer> {
        Filler() {
            super(Integer.class);
        }

        @Override
        protected void encode(ChannelHandlerContext ctx, Integer length, Buffer out) {
            out.writeBytes(new byte[length]);
        }
    }
}
