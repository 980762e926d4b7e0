package io.reactor.channel;

import io.reactor.base.AttributeKey;
import io.reactor.base.Future;
import io.reactor.base.Promise;
import io.reactor.base.ReferenceCounted;
import io.reactor.base.internal.Ownership;
import io.reactor.buffer.Buffer;
import io.reactor.channel.internal.DefaultChannel;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A set of channels to broadcast to, which members leave when they close. Safe to use from any thread. A member that falls
 * too far behind is aborted, so it neither holds up the rest nor gets a stream with holes in it.
 */
public final class ChannelGroup {
    private static final long DEFAULT_MAX_BACKLOG_BYTES = 4 << 20;
    // A listener cannot be taken off a future, so each channel has one for all its groups.
    private static final AttributeKey<Set<ChannelGroup>> GROUPS = AttributeKey.named("groups");

    private final long maxBacklogBytes;
    private final Set<Channel> members = new LinkedHashSet<>();
    private volatile @Nullable List<Channel> snapshot;

    /** Makes an empty group whose members may fall 4 MiB behind. */
    public ChannelGroup() {
        this(DEFAULT_MAX_BACKLOG_BYTES);
    }

    /**
     * Makes an empty group whose members may have this many bytes waiting, besides their largest message. One that is
     * still writable is never too far behind.
     */
    public ChannelGroup(long maxBacklogBytes) {
        if (maxBacklogBytes < 1) {
            throw new IllegalArgumentException("maxBacklogBytes must be positive: " + maxBacklogBytes);
        }
        this.maxBacklogBytes = maxBacklogBytes;
    }

    /** Adds the channel, and returns false if it was a member already or has closed. */
    public boolean add(Channel channel) {
        Set<ChannelGroup> groups = channel.attributes().computeIfAbsent(GROUPS, () -> watch(channel));
        synchronized (this) {
            // Before the check, so that a channel that closes meanwhile either fails it or sees this group.
            groups.add(this);
            if (!channel.isOpen() || !members.add(channel)) {
                return false;
            }
            snapshot = null;
            return true;
        }
    }

    /** Removes the channel, and returns false if it was not a member. */
    public synchronized boolean remove(Channel channel) {
        if (!members.remove(channel)) {
            return false;
        }
        Objects.requireNonNull(channel.attributes().get(GROUPS)).remove(this);
        snapshot = null;
        return true;
    }

    /** Returns the members as they are now, in the order that they joined. */
    public List<Channel> members() {
        List<Channel> known = snapshot;
        return known != null ? known : takeSnapshot();
    }

    /**
     * Writes the message, which the caller no longer owns, to each member that can still be written to, in order with
     * the caller's other writes. A {@link Buffer} is shared, not encoded again; any other message must not change.
     *
     * @return the number of members that it was written to
     */
    public int broadcast(Object message) {
        return broadcast(message, _ -> true);
    }

    /**
     * As {@link #broadcast(Object)}, to the members that pass the test, which runs on the caller's thread. With
     * {@code Channel::isWritable}, slow members miss messages instead of being aborted.
     */
    public int broadcast(Object message, Predicate<? super Channel> filter) {
        Ownership.handOn(message);
        int written = 0;
        try {
            for (Channel member : members()) {
                var channel = (DefaultChannel) member;
                if (!channel.takesWrites() || !filter.test(channel)) {
                    continue;
                }
                if (channel.isBehindBy(maxBacklogBytes)) {
                    remove(channel);
                    channel.abort(new IOException(
                            "Fell more than " + maxBacklogBytes + " bytes behind the broadcasts of its group"));
                } else {
                    channel.write(message instanceof ReferenceCounted counted ? counted.share() : message);
                    written++;
                }
            }
        } finally {
            Ownership.discard(message);
        }
        return written;
    }

    /** Closes the present members gracefully, and returns a future that succeeds when all of them have closed. */
    public Future<?> close() {
        List<Channel> closing = members();
        Promise<Boolean> closed = Promise.create();
        var open = new AtomicInteger(closing.size() + 1);
        Runnable countDown = () -> {
            if (open.decrementAndGet() == 0) {
                closed.trySuccess(true);
            }
        };
        closing.forEach(member -> member.close().addListener(_ -> countDown.run()));
        countDown.run();
        return closed;
    }

    @Override
    public String toString() {
        return "ChannelGroup[" + members().size() + " members]";
    }

    private synchronized List<Channel> takeSnapshot() {
        List<Channel> taken = List.copyOf(members);
        snapshot = taken;
        return taken;
    }

    private static Set<ChannelGroup> watch(Channel channel) {
        Set<ChannelGroup> groups = ConcurrentHashMap.newKeySet(1);
        channel.closeFuture().addListener(_ -> groups.forEach(group -> group.remove(channel)));
        return groups;
    }
}
