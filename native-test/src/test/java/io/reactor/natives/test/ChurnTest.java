package io.reactor.natives.test;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.Future;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.ReadPause;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.SocketException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** Whatever both ends do, in any order and from any thread, a connection ends tidily and its stream has no hole. */
class ChurnTest extends Contract {
    private static final int SEEDS = Integer.getInteger("churn.seeds", 300);
    private static final byte[] STREAM = noise(4 * MIB);

    @Test
    void randomConversationsEndTidily() throws Exception {
        for (int seed = 0; seed < SEEDS; seed++) {
            try {
                new Conversation(new Random(seed * 7919L)).run();
            } catch (Exception | AssertionError e) {
                throw new AssertionError("Seed " + seed, e);
            }
        }
    }

    private final class Conversation {
        private final Random random;
        private final Recorder recorder = new Recorder();
        private final List<Future<?>> futures = new CopyOnWriteArrayList<>();
        private final List<ReadPause> pauses = new CopyOnWriteArrayList<>();
        private final Channel channel;
        private final Peer peer;
        private int written;
        private int writtenBeforeEnd = -1;
        private int peerSent;
        private boolean broken;

        Conversation(Random random) throws Exception {
            this.random = random;
            Connection connection = accept(server(recorder).childOption(ChannelOption.SO_SNDBUF, 64 * KIB));
            channel = connection.channel();
            peer = connection.peer();
            channel.parent().close();
        }

        void run() throws Exception {
            for (int steps = random.nextInt(16); steps > 0; steps--) {
                if (random.nextInt(3) == 0) {
                    stepOfPeer();
                } else if (random.nextBoolean()) {
                    onLoop(loops, this::stepOfChannel);
                } else {
                    stepOfChannel();
                }
            }
            end(channel.close());
            byte[] received = readToTheEnd();
            peer.close();
            done(channel.closeFuture());
            eventually("every future has settled", () -> futures.stream().allMatch(Future::isDone));

            assertArrayEquals(Arrays.copyOf(STREAM, broken ? received.length : writtenBeforeEnd), received);
            assertArrayEquals(Arrays.copyOf(STREAM, recorder.input.size()), recorder.input.toByteArray());
            String life = String.join(" ", recorder.events);
            assertTrue(
                    life.matches("added registered active (read |error |inputEnded )*inactive unregistered removed"),
                    life);
            assertTrue(broken || recorder.errors.isEmpty(), recorder.errors::toString);
        }

        private void stepOfChannel() {
            switch (random.nextInt(16)) {
                case 0 -> end(channel.close());
                case 1 -> end(channel.shutdownOutput());
                case 2 -> {
                    broken = true;
                    channel.abort();
                }
                case 3, 4 -> pauses.add(channel.pauseReads());
                case 5 -> pauses.forEach(ReadPause::resume);
                case 6 -> pauses.forEach(ReadPause::readOne);
                case 7 -> channel.flush();
                case 8, 9 -> futures.add(channel.whenWritable());
                default -> {
                    byte[] next =
                            Arrays.copyOfRange(STREAM, written, written + random.nextInt(4 << (2 * random.nextInt(9))));
                    written += next.length;
                    futures.add(
                            channel.writeWithFuture(random.nextBoolean() ? Buffer.wrap(next) : allocator.copyOf(next)));
                }
            }
        }

        private void stepOfPeer() {
            try {
                switch (random.nextInt(8)) {
                    case 0 -> {
                        broken = true;
                        peer.reset();
                    }
                    case 1, 2 -> peer.endOutput();
                    default -> {
                        int start = peerSent;
                        peerSent += random.nextInt(3000);
                        peer.send(Arrays.copyOfRange(STREAM, start, peerSent));
                    }
                }
            } catch (IOException e) {
                assertTrue(broken || peer.socket().isOutputShutdown(), e::toString);
            }
        }

        private void end(Future<Channel> ended) {
            futures.add(ended);
            writtenBeforeEnd = writtenBeforeEnd < 0 ? written : writtenBeforeEnd;
        }

        private byte[] readToTheEnd() {
            var received = new ByteArrayOutputStream();
            try {
                peer.socket().getInputStream().transferTo(received);
            } catch (IOException e) {
                assertTrue(broken && e instanceof SocketException, e::toString);
            }
            return received.toByteArray();
        }
    }
}
