package io.reactor.natives.test;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.codec.FixedFrames;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One channel's trouble stays its own. */
class FairnessTest extends Contract {
    private static final int ENDLESS = 200_000;

    @Test
    void pipelinedRequestsFromAPeerThatNeverReadsCostLittleMemory() throws Exception {
        var recorder = new Recorder();
        Peer peer = accept(FixedFrames.of(1), replyWith(64 * KIB), recorder).peer();
        peer.send(new byte[2000]);
        eventually("replies wait", () -> allocator.stats().usedBytes() > 64 * KIB);
        letLoopTurn();
        long used = allocator.stats().usedBytes();
        assertTrue(used < 4 * MIB, () -> used + " bytes are held; errors: " + recorder.errors);
    }

    @Test
    void pipelinedRequestsForLargeRepliesAreAllAnswered() throws Exception {
        var recorder = new Recorder();
        Peer peer = accept(FixedFrames.of(1), replyWith(2 * MIB), recorder).peer();
        peer.send(new byte[50]);
        eventually("replies begin", () -> peer.socket().getInputStream().available() > 0);
        letLoopTurn();
        assertEquals(List.of(), recorder.errors);
        peer.socket().getInputStream().skipNBytes(100L * MIB);
    }

    @Test
    void anErrorReplyThatFailsTooDoesNotHoldTheLoop() throws Exception {
        var otherTaskRan = new AtomicBoolean();
        var errors = new AtomicInteger();
        Channel channel = accept(new ChannelHandler() {
                    @Override
                    public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
                        if (!otherTaskRan.get() && errors.incrementAndGet() < ENDLESS) {
                            ctx.write("No handler encodes this");
                        }
                    }
                })
                .channel();
        onLoop(loops, () -> {
            loops.execute(() -> otherTaskRan.set(true));
            channel.write("Nor this");
        });
        letLoopTurn();
        assertTrue(errors.get() < ENDLESS, "The loop did nothing else");
    }

    @Test
    void aChainOfWritesToAClosedChannelDoesNotHoldTheLoop() throws Exception {
        Channel channel = accept().channel();
        done(channel.abort());
        var otherTaskRan = new AtomicBoolean();
        var writes = new CompletableFuture<Integer>();
        onLoop(loops, () -> {
            loops.execute(() -> otherTaskRan.set(true));
            new Runnable() {
                private int count;

                @Override
                public void run() {
                    if (otherTaskRan.get() || ++count == ENDLESS) {
                        writes.complete(count);
                    } else {
                        channel.writeWithFuture(Buffer.wrap(new byte[1])).addListener(_ -> run());
                    }
                }
            }.run();
        });
        assertTrue(done(writes) < ENDLESS, "The loop did nothing else");
    }

    @ParameterizedTest
    @ValueSource(ints = {48 * KIB, MIB})
    void aMappedFileThatShrinksEndsOnlyItsChannel(int bytes, @TempDir Path folder) throws Exception {
        assumeFalse("aarch64".equals(System.getProperty("os.arch")), "there the JDK's own copy crashes on it");
        Peer other = accept(ECHO).peer();
        Channel channel = accept().channel();
        try (var file = FileChannel.open(Files.write(folder.resolve("file"), new byte[bytes]), READ, WRITE)) {
            Buffer mapped = Buffer.wrap(file.map(FileChannel.MapMode.READ_ONLY, 0, bytes));
            file.truncate(0);
            assertFails(Throwable.class, channel.writeWithFuture(mapped));
        }
        assertFalse(loops.isShutdown(), "The whole loop shut down");
        other.expectEcho();
    }

    private ChannelHandler replyWith(int bytes) {
        return ChannelHandler.onRead((ctx, _) -> ctx.write(zeros(bytes)));
    }
}
