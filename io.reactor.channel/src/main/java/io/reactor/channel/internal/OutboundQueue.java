package io.reactor.channel.internal;

import io.reactor.base.Promise;
import io.reactor.base.internal.ObjectPool;
import io.reactor.base.internal.Ownership;
import io.reactor.buffer.Buffer;
import io.reactor.buffer.BufferAllocator;
import io.reactor.buffer.internal.CompositeBuffer;
import io.reactor.buffer.internal.ContiguousBuffer;
import io.reactor.channel.Channel;
import io.reactor.channel.spi.FileSend;
import io.reactor.channel.spi.MessageSize;
import io.reactor.channel.spi.SendQueue;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Output that the back end has yet to take. Small buffers are copied into an open block at the end; large ones, and the
 * messages of a back end that carries messages, are linked. An empty queue holds no memory.
 */
final class OutboundQueue implements SendQueue {
    /** Up to this size, copying is cheaper than gathering. */
    private static final int ALWAYS_COPY_BYTES = 1024;

    private static final int ALWAYS_LINK_BYTES = 16 << 10;
    private static final int MIN_BLOCK_BYTES = 256;
    private static final int MAX_BLOCK_BYTES = 64 << 10;
    private static final int MAX_GATHER_BYTES = 1 << 20;
    private static final ObjectPool<Link> LINKS = new ObjectPool<>(1024, Link::new);

    final boolean carriesBytes;

    private final BufferAllocator allocator;
    private final int leastMessageBytes;
    private @Nullable Link first;
    private @Nullable Link last;
    private @Nullable ContiguousBuffer open;
    private int nextBlockBytes = MIN_BLOCK_BYTES;
    private int reservedBytes;
    private long bytes;
    private long uncountedBytes;
    private long leastBytes;
    private long queuedTotal;
    private long reportedBytes;
    private long reportedSent;
    private @Nullable ArrayDeque<Watched> watched;

    OutboundQueue(BufferAllocator allocator, boolean carriesBytes, int leastMessageBytes) {
        this.leastMessageBytes = leastMessageBytes;
        this.allocator = allocator;
        this.carriesBytes = carriesBytes;
    }

    /** Returns what counts towards the water marks, in which a file has a small fixed size. */
    long bytes() {
        return Math.max(bytes - uncountedBytes, leastBytes);
    }

    /** Returns about how much memory is kept, which includes what has been sent of the first buffer. */
    long pinnedBytes() {
        return bytes() + (first != null && first.message instanceof ContiguousBuffer sent ? sent.readerIndex() : 0);
    }

    /** Adds what has changed since the last call. */
    void reportTo(LoopMeter meter) {
        meter.queuedBytes += bytes - reportedBytes;
        meter.sentBytes += sentTotal() - reportedSent;
        reportedBytes = bytes;
        reportedSent = sentTotal();
    }

    long queuedTotal() {
        return queuedTotal;
    }

    @Override
    public long sentTotal() {
        return queuedTotal - bytes;
    }

    @Override
    public boolean isEmpty() {
        return bytes == 0;
    }

    /** Takes the message, even if it throws. */
    void add(Object message, @Nullable Promise<Channel> promise) {
        if (!carriesBytes) {
            link(message, Math.max(MessageSize.of(message), 1));
        } else if (message instanceof ContiguousBuffer buffer) {
            addBytes(buffer);
        } else if (message instanceof CompositeBuffer composite) {
            addParts(composite);
        } else if (message instanceof FileSend file) {
            if (file.remaining() > 0) {
                link(file, file.remaining());
                uncountedBytes += file.remaining() - MessageSize.TRANSFER_BYTES;
            }
        } else {
            Ownership.discard(message);
            throw new IllegalArgumentException("A socket takes only Buffers and Transfers, and no handler encoded this "
                    + message.getClass().getName());
        }
        watch(promise);
    }

    /** Returns the open block, with room for this many bytes. */
    ContiguousBuffer reserve(int length) {
        ContiguousBuffer block = open;
        if (block == null || block.writableBytes() < length) {
            block = openBlock(length);
        }
        reservedBytes = length;
        return block;
    }

    boolean isOpenBlock(Buffer buffer) {
        return buffer == open;
    }

    void commit(@Nullable Promise<Channel> promise) {
        count(reservedBytes);
        watch(promise);
    }

    @Override
    public int gather(ContiguousBuffer[] into) {
        int count = 0;
        long gathered = 0;
        for (Link link = first; link != null; link = link.next) {
            if (count == into.length || gathered >= MAX_GATHER_BYTES || link.message instanceof FileSend) {
                return count;
            }
            if (!link.buffer().isLendable()) {
                if (gathered >= MAX_BLOCK_BYTES) {
                    return count;
                }
                stage(link);
            }
            into[count++] = link.buffer();
            gathered += link.bytes;
        }
        if (open != null && count < into.length) {
            into[count++] = open;
        }
        return count;
    }

    @Override
    public void advance(long sent) {
        bytes -= sent;
        if (first != null && first.message instanceof FileSend file) {
            advanceFile(first, file, sent);
            return;
        }
        long left = sent;
        while (first != null && left >= first.bytes) {
            left -= first.bytes;
            Ownership.discard(unlinkFirst());
        }
        if (first != null) {
            if (left > 0) {
                ((Buffer) Objects.requireNonNull(first.message)).skipBytes((int) left);
                first.bytes -= left;
            }
        } else if (open != null && bytes > 0) {
            open.skipBytes((int) left);
        } else if (open != null) {
            // The next batch is likely to be about the size of this one.
            nextBlockBytes = Math.max(open.writerIndex(), nextBlockBytes - nextBlockBytes / 4);
            open.release();
            open = null;
        }
    }

    @Override
    public @Nullable Object poll() {
        if (first == null) {
            return null;
        }
        bytes -= first.bytes;
        return unlinkFirst();
    }

    @Override
    public @Nullable FileSend firstFile() {
        return first != null && first.message instanceof FileSend file ? file : null;
    }

    @Override
    public int peek(Object[] into) {
        int count = 0;
        for (Link link = first; link != null && count < into.length; link = link.next) {
            into[count++] = Objects.requireNonNull(link.message);
        }
        return count;
    }

    /** Releases the first message unsent, and returns its promise. */
    @Nullable
    Promise<Channel> dropFirst() {
        Ownership.discard(poll());
        if (watched != null) {
            for (var each = watched.iterator(); each.hasNext(); ) {
                Watched next = each.next();
                if (next.end >= sentTotal()) {
                    if (next.end > sentTotal()) {
                        break;
                    }
                    each.remove();
                    return next.promise;
                }
            }
        }
        return null;
    }

    boolean hasSentPromises() {
        return watched != null && !watched.isEmpty() && watched.getFirst().end <= sentTotal();
    }

    void completeSentPromises(Channel channel) {
        for (int due = watched == null ? 0 : watched.size(); due > 0 && hasSentPromises(); due--) {
            Objects.requireNonNull(watched).removeFirst().promise.trySuccess(channel);
        }
    }

    /** Releases everything, and returns the promises of the writes that were not sent. */
    List<Promise<Channel>> clear() {
        List<Promise<Channel>> unsent = watched == null ? List.of() : takeUnsent(watched);
        while (first != null) {
            Object message = unlinkFirst();
            if (message instanceof FileSend file) {
                file.close();
            }
            Ownership.discard(message);
        }
        uncountedBytes = 0;
        Ownership.discard(open);
        open = null;
        queuedTotal -= bytes;
        bytes = 0;
        return unsent;
    }

    private List<Promise<Channel>> takeUnsent(ArrayDeque<Watched> writes) {
        var unsent = new ArrayDeque<Promise<Channel>>();
        while (!writes.isEmpty() && writes.getLast().end > sentTotal()) {
            unsent.addFirst(writes.removeLast().promise);
        }
        return List.copyOf(unsent);
    }

    private void advanceFile(Link link, FileSend file, long sent) {
        if (sent > 0) {
            link.bytes -= sent;
            uncountedBytes -= sent;
            file.advance(sent);
        }
        if (link.bytes == 0) {
            uncountedBytes += MessageSize.TRANSFER_BYTES;
            unlinkFirst();
            file.close();
        }
    }

    private void addParts(CompositeBuffer composite) {
        List<ContiguousBuffer> parts = composite.readParts();
        composite.release();
        try {
            parts.forEach(this::addBytes);
        } finally {
            parts.forEach(Buffer::close);
        }
    }

    private void addBytes(ContiguousBuffer buffer) {
        try (buffer) {
            int length = buffer.readableBytes();
            if (isWorthLinking(buffer, length)) {
                // A handle of the queue's own, so that a writer that goes on using its one cannot disturb the queue.
                link(buffer.readSlice(length), length);
            } else if (length > 0) {
                reserve(length).writeBytes(buffer, length);
                count(length);
            }
        }
    }

    /** A modest slice of a large block is copied, so that the memory pinned stays close to the bytes counted. */
    private static boolean isWorthLinking(ContiguousBuffer buffer, int length) {
        return length > ALWAYS_COPY_BYTES
                && (length >= ALWAYS_LINK_BYTES || (buffer.isLendable() && length * 4L >= buffer.pinnedBytes()));
    }

    private ContiguousBuffer openBlock(int length) {
        if (open != null) {
            nextBlockBytes = 2 * open.capacity();
            sealOpenBlock();
        }
        int size = Math.max(length, Math.clamp(nextBlockBytes, MIN_BLOCK_BYTES, MAX_BLOCK_BYTES));
        open = (ContiguousBuffer) allocator.allocate(size);
        return open;
    }

    private void link(Object message, long size) {
        if (open != null) {
            // What comes between large buffers is usually just a header.
            nextBlockBytes = open.writerIndex();
            sealOpenBlock();
        }
        append(message, size);
        count(size);
    }

    private void sealOpenBlock() {
        ContiguousBuffer block = Objects.requireNonNull(open);
        open = null;
        append(block, block.readableBytes());
    }

    private void append(Object message, long size) {
        Link link = LINKS.acquire().holding(message, size);
        leastBytes += leastMessageBytes;
        if (last == null) {
            first = link;
        } else {
            last.next = link;
        }
        last = link;
    }

    /** Copies the front of memory that the kernel cannot be given, a bounded piece at a time, into the pool. */
    private void stage(Link link) {
        ContiguousBuffer source = link.buffer();
        int length = (int) Math.min(link.bytes, 4 * MAX_BLOCK_BYTES);
        Buffer copy = allocator.allocate(length);
        Link rest = LINKS.acquire().holding(source, link.bytes - length);
        rest.next = link.next;
        link.holding(copy, length).next = rest;
        last = last == link ? rest : last;
        copy.writeBytes(source, length);
        if (rest.bytes == 0) {
            link.next = rest.next;
            last = last == rest ? link : last;
            Ownership.discard(rest.recycle());
        }
    }

    private Object unlinkFirst() {
        Link link = Objects.requireNonNull(first);
        first = link.next;
        leastBytes -= leastMessageBytes;
        if (first == null) {
            last = null;
        }
        return link.recycle();
    }

    private void count(long size) {
        bytes += size;
        queuedTotal += size;
    }

    /** Has the promise succeed once all that is queued has been sent. */
    void watch(@Nullable Promise<Channel> promise) {
        if (promise != null) {
            if (watched == null) {
                watched = new ArrayDeque<>(2);
            }
            watched.addLast(new Watched(queuedTotal, promise));
        }
    }

    /** A promise that succeeds when everything before this offset in the output has been sent. */
    private record Watched(long end, Promise<Channel> promise) {}

    private static final class Link {
        @Nullable
        Object message;

        long bytes;

        @Nullable
        Link next;

        Link holding(Object content, long size) {
            message = content;
            bytes = size;
            return this;
        }

        ContiguousBuffer buffer() {
            return (ContiguousBuffer) Objects.requireNonNull(message);
        }

        /** Returns the message. */
        Object recycle() {
            Object content = Objects.requireNonNull(message);
            message = null;
            next = null;
            LINKS.recycle(this);
            return content;
        }
    }
}
