package io.reactor.stress.simulation;

import io.reactor.channel.readiness.NonBlockingSocket;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketException;
import java.util.List;
import java.util.function.Consumer;

/** A kernel's TCP socket and the peer behind it. */
final class Wire {
    static final SocketAddress ADDRESS = new InetSocketAddress(InetAddress.getLoopbackAddress(), 9);

    Runnable onReadable = () -> {};
    Runnable onWritable = () -> {};
    boolean opened;
    boolean broken;
    boolean closed;
    /** Whether the peer was told that it has the whole stream. */
    boolean endSent;

    private final Script script;
    private final MemorySegment input;
    private final Consumer<MemorySegment> peer;
    private final int windowBytes;
    private int arrived;
    private int taken;
    private int unacknowledged;
    private boolean peerEnded;
    private boolean errorUsedUp;

    Wire(Script script, MemorySegment input, Consumer<MemorySegment> peer) {
        this.script = script;
        this.input = input;
        this.peer = peer;
        windowBytes = script.pick(List.of(40, 700, 5_000, 1 << 20));
    }

    // What the peer does

    void peerSends(int bytes) {
        if (!broken && arrived < input.byteSize()) {
            arrived = (int) Math.min((long) arrived + bytes, input.byteSize());
            script.note("peer has sent", arrived, "of", input.byteSize());
            onReadable.run();
        }
    }

    void peerEnds() {
        if (!broken && !peerEnded) {
            peerSends(Integer.MAX_VALUE);
            script.note("peer ends");
            peerEnded = true;
            onReadable.run();
        }
    }

    void peerReads(int bytes) {
        boolean wasFull = !hasRoom();
        unacknowledged = Math.max(unacknowledged - bytes, 0);
        if (wasFull) {
            onWritable.run();
        }
    }

    void peerResets() {
        script.note("peer resets");
        broken = true;
        onReadable.run();
        onWritable.run();
    }

    // What a back end sees

    int arrivedBytes() {
        return arrived;
    }

    boolean isReadable() {
        return taken < arrived || hasEndAhead();
    }

    boolean hasEndAhead() {
        return peerEnded || broken;
    }

    boolean hasRoom() {
        return unacknowledged < windowBytes || broken || script.calm;
    }

    long unacknowledgedBytes() {
        return unacknowledged;
    }

    int receive(MemorySegment into) throws IOException {
        script.check(!closed, "a closed socket is not read");
        int count = (int) Math.min(arrived - taken, into.byteSize());
        if (count > 0 || !hasEndAhead()) {
            MemorySegment.copy(input, taken, into, 0, count);
            taken += count;
            return count;
        }
        // As on Linux, a reset looks like an end once a send has reported it.
        if (!peerEnded && !errorUsedUp) {
            throw new SocketException("reset");
        }
        return NonBlockingSocket.END_OF_INPUT;
    }

    long send(List<MemorySegment> pieces) throws IOException {
        script.check(!closed && !endSent, "nothing is sent after the end");
        failIfBroken();
        long room = script.calm ? Long.MAX_VALUE : Math.max(windowBytes - unacknowledged, 0);
        long allowed = script.mishap(4) ? Math.min(room, script.size()) : room;
        long sent = 0;
        for (MemorySegment piece : pieces) {
            long count = Math.min(piece.byteSize(), allowed - sent);
            peer.accept(piece.asSlice(0, count));
            sent += count;
        }
        unacknowledged += script.calm ? 0 : (int) sent;
        script.note("kernel takes", sent);
        return sent;
    }

    void shutdownOutput() throws IOException {
        script.check(!closed && !endSent, "output is shut down once");
        failIfBroken();
        script.note("socket sends its end");
        endSent = true;
    }

    void close(boolean reset) {
        script.check(!closed, "a socket is closed once");
        script.note(reset ? "socket is reset" : "socket is closed");
        closed = true;
        endSent |= !reset && !broken;
    }

    private void failIfBroken() throws IOException {
        if (broken) {
            errorUsedUp = true;
            throw new SocketException("broken pipe");
        }
    }
}
