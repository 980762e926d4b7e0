package io.reactor.natives.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import io.reactor.base.internal.FastThreadLocal;
import io.reactor.buffer.internal.ContiguousBuffer;
import io.reactor.channel.Datagram;
import io.reactor.channel.readiness.ReadinessDriver;
import io.reactor.natives.posix.CFunction;
import io.reactor.natives.posix.PosixDatagrams;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.SocketAddress;
import java.net.SocketException;

/** A UDP socket that moves many datagrams a call, and has the kernel cut and join runs of equal ones where it can. */
final class LinuxDatagrams extends PosixDatagrams {
    // struct mmsghdr and struct cmsghdr.
    static final int HEADER_BYTES = 64;
    static final int NAME_LENGTH_OFFSET = 8;
    static final int IOV_OFFSET = 16;
    static final int IOV_COUNT_OFFSET = 24;
    static final int CONTROL_OFFSET = 32;
    static final int CONTROL_LENGTH_OFFSET = 40;
    static final int RECEIVED_LENGTH_OFFSET = 56;
    static final int CONTROL_LEVEL_OFFSET = 8;
    static final int CONTROL_TYPE_OFFSET = 12;
    static final int CONTROL_DATA_OFFSET = 16;
    static final int CONTROL_BYTES = 24;

    private static final CFunction RECVMMSG = new CFunction("recvmmsg");
    private static final CFunction SENDMMSG = new CFunction("sendmmsg");
    private static final int RECEIVE_BATCH = 16;
    private static final int NAME_BYTES = 32;
    private static final int IOVEC_BYTES = 16;
    private static final int MAX_JOINED_BYTES = 65_507;
    // A segment must fit the path's MTU. If one does not, the kernel refuses, and the limit drops below it.
    private static final int MAX_SEGMENT_BYTES = 1472;

    // Separate, because a handler may send while a received batch is being delivered.
    private static final FastThreadLocal<Batch> OUTGOING =
            new FastThreadLocal<>(() -> new Batch(ReadinessDriver.MAX_GATHER, 0));
    private static final FastThreadLocal<Batch> INCOMING =
            new FastThreadLocal<>(() -> new Batch(RECEIVE_BATCH, RECEIVE_BYTES));

    private int maxSegmentBytes;

    LinuxDatagrams(Linux linux, SocketAddress address) throws IOException {
        super(linux, address);
        // An old kernel would ignore the request to cut, and send one large datagram.
        maxSegmentBytes = setInts(Linux.SOL_UDP, Linux.UDP_SEGMENT, 0) == 0 ? MAX_SEGMENT_BYTES : 0;
        setInts(Linux.SOL_UDP, Linux.UDP_GRO, 1);
    }

    @Override
    public boolean receive(Receiver receiver) throws IOException {
        Batch batch = INCOMING.get();
        int count = RECVMMSG.call(descriptor(), batch.headers.address(), RECEIVE_BATCH, 0, 0);
        if (wouldBlock(count)) {
            return false;
        }
        try {
            for (int i = 0; i < count; i++) {
                long header = (long) i * HEADER_BYTES;
                int length = batch.headers.get(JAVA_INT, header + RECEIVED_LENGTH_OFFSET);
                // The only control message that is asked for gives the size of joined datagrams.
                boolean joined = batch.headers.get(JAVA_LONG, header + CONTROL_LENGTH_OFFSET) > 0;
                receiver.received(
                        batch.payloads.asSlice((long) i * RECEIVE_BYTES, length),
                        joined ? batch.controls.get(JAVA_INT, (long) i * CONTROL_BYTES + CONTROL_DATA_OFFSET) : length,
                        sender(batch.names[i], batch.headers.get(JAVA_INT, header + NAME_LENGTH_OFFSET)));
            }
        } finally {
            for (int i = 0; i < count; i++) {
                batch.describe(i, NAME_BYTES, i, 1, CONTROL_BYTES);
            }
        }
        // A short batch means that the socket is empty, or holds an error, which raises an event of its own.
        return count == RECEIVE_BATCH;
    }

    @Override
    public int send(Datagram[] datagrams, int count) throws IOException {
        if (count == 1) {
            return super.send(datagrams, count);
        }
        Batch batch = OUTGOING.get();
        int messages = 0;
        for (int first = 0; first < count; first = batch.ends[messages++]) {
            int nameBytes;
            try {
                nameBytes = isConnected() ? 0 : encode(datagrams[first].peer(), batch.names[messages]);
            } catch (SocketException e) {
                if (messages == 0) {
                    throw e;
                }
                break;
            }
            addRun(batch, messages, nameBytes, datagrams, first, endOfRun(datagrams, first, count));
        }
        int sent = SENDMMSG.call(descriptor(), batch.headers.address(), messages, Linux.MSG_NOSIGNAL);
        if (batch.ends[0] > 1 && (sent == -Linux.EINVAL || sent == -Linux.EMSGSIZE || sent == -Linux.EIO)) {
            // If the datagram fails alone too, the fault is its own and says nothing about offload.
            int alone = super.send(datagrams, 1);
            maxSegmentBytes = sent == -Linux.EIO ? 0 : sizeOf(datagrams[0]) - 1;
            return alone;
        }
        return wouldBlock(sent) ? 0 : batch.ends[sent - 1];
    }

    /** A run has one peer and one size, except that its last datagram may be shorter. */
    private int endOfRun(Datagram[] datagrams, int first, int count) {
        int size = sizeOf(datagrams[first]);
        int limit = size == 0 || size > maxSegmentBytes ? first + 1 : Math.min(count, first + MAX_JOINED_BYTES / size);
        int end = first + 1;
        while (end < limit && sizeOf(datagrams[end - 1]) == size) {
            int next = sizeOf(datagrams[end]);
            if (next == 0 || next > size || !datagrams[end].peer().equals(datagrams[first].peer())) {
                break;
            }
            end++;
        }
        return end;
    }

    private static void addRun(Batch batch, int message, int nameBytes, Datagram[] datagrams, int first, int end) {
        for (int i = first; i < end; i++) {
            batch.point(i, ((ContiguousBuffer) datagrams[i].content()).readerAddress(), sizeOf(datagrams[i]));
        }
        boolean joined = end - first > 1;
        if (joined) {
            long control = (long) message * CONTROL_BYTES;
            batch.controls.set(JAVA_LONG, control, CONTROL_DATA_OFFSET + Short.BYTES);
            batch.controls.set(JAVA_INT, control + CONTROL_LEVEL_OFFSET, Linux.SOL_UDP);
            batch.controls.set(JAVA_INT, control + CONTROL_TYPE_OFFSET, Linux.UDP_SEGMENT);
            batch.controls.set(JAVA_SHORT, control + CONTROL_DATA_OFFSET, (short) sizeOf(datagrams[first]));
        }
        batch.describe(message, nameBytes, first, end - first, joined ? CONTROL_BYTES : 0);
        batch.ends[message] = end;
    }

    private static int sizeOf(Datagram datagram) {
        return datagram.content().readableBytes();
    }

    /** The native memory for one call. */
    private static final class Batch {
        final MemorySegment headers;
        final MemorySegment iovecs;
        final MemorySegment controls;
        final MemorySegment payloads;
        final MemorySegment[] names;
        // For each message, the index after its last datagram.
        final int[] ends;

        Batch(int size, int payloadBytes) {
            Arena arena = Arena.ofAuto();
            headers = arena.allocate((long) size * HEADER_BYTES, Long.BYTES);
            iovecs = arena.allocate((long) size * IOVEC_BYTES, Long.BYTES);
            controls = arena.allocate((long) size * CONTROL_BYTES, Long.BYTES);
            payloads = arena.allocate((long) size * payloadBytes);
            names = arena.allocate((long) size * NAME_BYTES, Long.BYTES)
                    .elements(MemoryLayout.sequenceLayout(NAME_BYTES, ValueLayout.JAVA_BYTE))
                    .toArray(MemorySegment[]::new);
            ends = new int[size];
            for (int i = 0; i < size; i++) {
                point(i, payloads.address() + (long) i * payloadBytes, payloadBytes);
                describe(i, NAME_BYTES, i, 1, CONTROL_BYTES);
            }
        }

        void point(int iovec, long address, int length) {
            iovecs.setAtIndex(JAVA_LONG, 2L * iovec, address);
            iovecs.setAtIndex(JAVA_LONG, 2L * iovec + 1, length);
        }

        void describe(int message, int nameBytes, int firstIovec, int iovecCount, int controlBytes) {
            long header = (long) message * HEADER_BYTES;
            headers.set(JAVA_LONG, header, nameBytes == 0 ? 0 : names[message].address());
            headers.set(JAVA_INT, header + NAME_LENGTH_OFFSET, nameBytes);
            headers.set(JAVA_LONG, header + IOV_OFFSET, iovecs.address() + (long) firstIovec * IOVEC_BYTES);
            headers.set(JAVA_LONG, header + IOV_COUNT_OFFSET, iovecCount);
            headers.set(JAVA_LONG, header + CONTROL_OFFSET, controls.address() + (long) message * CONTROL_BYTES);
            headers.set(JAVA_LONG, header + CONTROL_LENGTH_OFFSET, controlBytes);
        }
    }
}
