package io.reactor.benchmarks.load;

import io.reactor.benchmarks.shared.Payloads;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.Objects;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** The first client sends a burst, and the next when every client has had all of it. Each delivery counts as a message. */
public final class BroadcastLoad implements Load {
    private final int members;
    private final int burst;
    private final int messageBytes;
    private @Nullable Audience audience;

    public BroadcastLoad(int members, int burst, int messageBytes) {
        this.members = members;
        this.burst = burst;
        this.messageBytes = messageBytes;
    }

    @Override
    public int clients() {
        return members;
    }

    @Override
    public int readBytes() {
        return burst * messageBytes + 1;
    }

    @Override
    public Client open(int number, SocketAddress server, Selector selector) throws IOException {
        if (number == 0) {
            audience = new Audience(Payloads.random(0, burst * messageBytes));
        }
        return new Member(number, Objects.requireNonNull(audience), server, selector);
    }

    /** What the clients of one round share. */
    private static final class Audience {
        final ByteBuffer burst;

        @Nullable
        Member speaker;

        int greeted;
        int waiting;
        int serial;
        long sentNanos;

        Audience(ByteBuffer burst) {
            this.burst = burst;
        }
    }

    private final class Member extends Client {
        private final SocketChannel socket = SocketChannel.open();
        private final Audience all;
        private boolean greeted;
        private int receivedBytes;

        Member(int number, Audience all, SocketAddress server, Selector selector) throws IOException {
            super(number);
            this.all = all;
            all.speaker = number == 0 ? this : all.speaker;
            connect(socket, server, selector);
        }

        @Override
        long missingReplies() {
            return number == 0 ? all.waiting + members - all.greeted : 0;
        }

        @Override
        void fillWindow(long nowNanos) throws IOException {
            if (all.greeted == members && all.waiting == 0) {
                all.waiting = members;
                all.sentNanos = nowNanos;
                sendWhole(
                        Objects.requireNonNull(all.speaker).socket,
                        all.burst.clear().putInt(0, all.serial++));
            }
        }

        @Override
        void serve(ByteBuffer scratch, Histogram latencyNanos) throws IOException {
            int count = read(socket, scratch.clear());
            if (!greeted) {
                greeted = count > 0;
                all.greeted += count;
                return;
            }
            checkPart(scratch, all.burst, receivedBytes);
            receivedBytes += count;
            if (receivedBytes == all.burst.capacity()) {
                receivedBytes = 0;
                all.waiting--;
                latencyNanos.recordValueWithCount(System.nanoTime() - all.sentNanos, burst);
            }
        }

        @Override
        public void close() throws IOException {
            socket.close();
        }
    }
}
