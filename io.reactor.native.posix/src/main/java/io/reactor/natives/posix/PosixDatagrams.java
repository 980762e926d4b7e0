package io.reactor.natives.posix;

import io.reactor.base.internal.FastThreadLocal;
import io.reactor.buffer.internal.ContiguousBuffer;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.Datagram;
import io.reactor.channel.readiness.NonBlockingDatagrams;
import io.reactor.channel.spi.OptionValues;
import io.reactor.natives.posix.PosixSystem.Constant;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.PortUnreachableException;
import java.net.SocketAddress;
import java.net.SocketException;
import org.jspecify.annotations.Nullable;

/** A UDP socket that moves one datagram a call. A system that can do better overrides that. */
public class PosixDatagrams extends PosixHandle implements NonBlockingDatagrams {
    /** The third word of {@code ::ffff:a.b.c.d}, on a little-endian processor. */
    private static final int MAPPED_PREFIX = 0xffff0000;

    private static final FastThreadLocal<MemorySegment> RECEIVED =
            new FastThreadLocal<>(() -> Arena.ofAuto().allocate(RECEIVE_BYTES));

    // Datagrams often come in runs from one sender, whose address is then decoded once.
    private final MemorySegment lastSenderBytes = MemorySegment.ofArray(new byte[Scratch.ADDRESS_BYTES]);
    private @Nullable InetSocketAddress lastSender;

    @SuppressWarnings("this-escape") // It calls only final methods of its superclass.
    public PosixDatagrams(PosixSystem system, SocketAddress address) throws IOException {
        super(system, openDescriptor(system, address, Constant.SOCK_DGRAM), SocketAddresses.familyOf(address));
        // Otherwise Linux delivers the groups that any socket on the machine has joined.
        if (system.value(Constant.IP_MULTICAST_ALL) != PosixSystem.ABSENT) {
            setInts(Constant.IPPROTO_IP, Constant.IP_MULTICAST_ALL, 0);
            setInts(Constant.IPPROTO_IPV6, Constant.IPV6_MULTICAST_ALL, 0);
        }
    }

    @Override
    public final <T> void setOption(ChannelOption<T> option, T value) throws IOException {
        if (option == ChannelOption.IP_MULTICAST_IF) {
            NetworkInterface through = OptionValues.asInterface(value);
            if (family == Constant.AF_INET6) {
                c.check(setInts(Constant.IPPROTO_IPV6, Constant.IPV6_MULTICAST_IF, through.getIndex()));
            }
            if (family == Constant.AF_INET || through.inetAddresses().anyMatch(Inet4Address.class::isInstance)) {
                checkUnlessDualStack(setInts(Constant.IPPROTO_IP, Constant.IP_MULTICAST_IF, ipv4Of(through)));
            }
        } else if (option == ChannelOption.IP_MULTICAST_TTL) {
            setForBothVersions(
                    Constant.IP_MULTICAST_TTL, Constant.IPV6_MULTICAST_HOPS, OptionValues.asInt(option, value));
        } else if (option == ChannelOption.IP_MULTICAST_LOOP) {
            setForBothVersions(
                    Constant.IP_MULTICAST_LOOP, Constant.IPV6_MULTICAST_LOOP, OptionValues.asInt(option, value));
        } else {
            super.setOption(option, value);
        }
    }

    @Override
    public final void setMembership(InetAddress group, NetworkInterface through, boolean member) throws IOException {
        int[] words = wordsOf(group);
        if (group instanceof Inet4Address && family == Constant.AF_INET6 && system.joinsMappedGroups()) {
            words = new int[] {0, 0, MAPPED_PREFIX, words[0]};
        }
        if (words.length == 1) {
            Constant change = member ? Constant.IP_ADD_MEMBERSHIP : Constant.IP_DROP_MEMBERSHIP;
            c.check(setInts(Constant.IPPROTO_IP, change, words[0], ipv4Of(through)));
        } else {
            Constant change = member ? Constant.IPV6_JOIN_GROUP : Constant.IPV6_LEAVE_GROUP;
            c.check(setInts(Constant.IPPROTO_IPV6, change, words[0], words[1], words[2], words[3], through.getIndex()));
        }
    }

    @Override
    public boolean receive(Receiver receiver) throws IOException {
        Scratch scratch = Scratch.current();
        MemorySegment bytes = RECEIVED.get();
        long result = c.recvfrom.callLong(
                descriptor(),
                bytes.address(),
                bytes.byteSize(),
                0,
                scratch.address.address(),
                scratch.lengthOf(Scratch.ADDRESS_BYTES));
        if (wouldBlock(result)) {
            return false;
        }
        receiver.received(bytes.asSlice(0, result), (int) result, sender(scratch.address, scratch.lastLength()));
        return true;
    }

    @Override
    public int send(Datagram[] datagrams, int count) throws IOException {
        var content = (ContiguousBuffer) datagrams[0].content();
        MemorySegment address = Scratch.current().address;
        int addressBytes = isConnected() ? 0 : encode(datagrams[0].peer(), address);
        long result = c.sendto.callLong(
                descriptor(),
                content.readerAddress(),
                content.readableBytes(),
                0,
                addressBytes == 0 ? 0 : address.address(),
                addressBytes);
        return wouldBlock(result) ? 0 : 1;
    }

    /** A connected socket takes no address with a datagram. */
    protected final boolean isConnected() {
        return remote != null;
    }

    /** Throws for any other error. */
    protected final boolean wouldBlock(long result) throws IOException {
        if (result < 0 && is(result, Constant.ECONNREFUSED)) {
            throw new PortUnreachableException();
        }
        return result < 0 && (is(result, Constant.EAGAIN) || c.check(result) < 0);
    }

    protected final InetSocketAddress sender(MemorySegment address, int length) throws IOException {
        if (lastSender == null || MemorySegment.mismatch(address, 0, length, lastSenderBytes, 0, length) >= 0) {
            lastSender = (InetSocketAddress) SocketAddresses.read(system, address, length);
            MemorySegment.copy(address, 0, lastSenderBytes, 0, length);
        }
        return lastSender;
    }

    private void setForBothVersions(Constant forIpv4, Constant forIpv6, int value) throws IOException {
        if (family == Constant.AF_INET6) {
            c.check(setInts(Constant.IPPROTO_IPV6, forIpv6, value));
        }
        checkUnlessDualStack(setInts(Constant.IPPROTO_IP, forIpv4, value));
    }

    /** Linux needs IPv4's options on an IPv6 socket for its IPv4 traffic. Other systems refuse them, and need none. */
    private void checkUnlessDualStack(int result) throws IOException {
        if (family == Constant.AF_INET) {
            c.check(result);
        }
    }

    private static int ipv4Of(NetworkInterface through) throws SocketException {
        return wordsOf(through.inetAddresses()
                .filter(Inet4Address.class::isInstance)
                .findFirst()
                .orElseThrow(() -> new SocketException(through.getName() + " has no IPv4 address")))[0];
    }

    /** Returns ints that lie in memory as the address's bytes do. */
    private static int[] wordsOf(InetAddress address) {
        return MemorySegment.ofArray(address.getAddress()).toArray(ValueLayout.JAVA_INT_UNALIGNED);
    }
}
