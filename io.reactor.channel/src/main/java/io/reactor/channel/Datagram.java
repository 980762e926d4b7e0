package io.reactor.channel;

import io.reactor.base.ReferenceCounted;
import io.reactor.base.internal.Ownership;
import io.reactor.buffer.Buffer;
import io.reactor.channel.internal.Addresses;
import java.net.InetSocketAddress;

/**
 * One UDP datagram, and the peer that it came from or goes to. Writing one that was received sends it back.
 *
 * <p>It owns its content, and releases it when it is released, unless the content was handed on or kept by then.
 */
public final class Datagram extends ReferenceCounted {
    private final Buffer content;
    private final InetSocketAddress peer;
    private final int contentMark;

    private Datagram(Buffer content, InetSocketAddress peer) {
        this.content = content;
        this.peer = peer;
        this.contentMark = Ownership.mark(content.keep());
    }

    /** Takes the content over, even if this throws. The peer's address must be resolved. */
    public static Datagram of(Buffer content, InetSocketAddress peer) {
        if (peer == null || peer.isUnresolved()) {
            content.release();
            throw new IllegalArgumentException("A datagram needs a resolved address: " + peer);
        }
        return new Datagram(content, peer);
    }

    /** Returns the payload, which may be empty. It stays the datagram's, unless it is handed on or kept. */
    public Buffer content() {
        checkLive();
        return content;
    }

    /** Returns the sender of a datagram that was received, or the recipient of one to be written. */
    public InetSocketAddress peer() {
        return peer;
    }

    @Override
    public Datagram share() {
        return new Datagram(content().share(), peer);
    }

    @Override
    public Datagram keep() {
        super.keep();
        return this;
    }

    @Override
    public long sizeInBytes() {
        return content().readableBytes();
    }

    @Override
    public String toString() {
        return "Datagram[" + Addresses.format(peer) + ", " + content + "]";
    }

    @Override
    protected void deallocate() {
        Ownership.releaseUnlessHandedOn(content, contentMark);
    }
}
