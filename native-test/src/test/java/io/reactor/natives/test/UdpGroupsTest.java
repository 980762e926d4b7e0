package io.reactor.natives.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.channel.ChannelOption;
import io.reactor.channel.DatagramBootstrap;
import io.reactor.channel.DatagramChannel;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.channels.ClosedChannelException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Broadcast and multicast, on Linux's loopback interface, so that nothing leaves the machine. */
@EnabledOnOs(OS.LINUX)
class UdpGroupsTest extends UdpContract {
    private static final InetAddress GROUP = InetAddress.ofLiteral("239.255.77.1");

    @Test
    void broadcastNeedsItsOption() throws Exception {
        var mailbox = new Mailbox();
        var everyone = at(
                "127.255.255.255", portOf(done(udp(mailbox).bind("0.0.0.0", 0)).localAddress()));
        DatagramChannel sender = bound();
        assertFails(SocketException.class, sender.writeWithFuture(datagram(noise(1), everyone)), "Permission denied");
        done(sender.setOption(ChannelOption.SO_BROADCAST, true));
        burst(sender, payloads(5, 10), everyone);
        mailbox.expect(payloads(5, 10));
    }

    @ParameterizedTest
    @ValueSource(strings = {"0.0.0.0", "::"})
    void onlyMembersGetAGroupsDatagrams(String wildcard) throws Exception {
        Platform.requireUnemulatedMulticast();
        if (wildcard.contains(":")) {
            Platform.requireIpv6();
        }
        NetworkInterface loopback = NetworkInterface.getByName("lo");
        var stays = new Mailbox();
        var leaves = new Mailbox();
        DatagramChannel staying =
                done(udp(stays).option(ChannelOption.SO_REUSEADDR, true).bind(wildcard, 0));
        DatagramChannel leaving =
                done(udp(leaves).option(ChannelOption.SO_REUSEADDR, true).bind(addressOf(staying)));
        done(staying.join(GROUP, loopback));
        done(leaving.join(GROUP, loopback));
        var group = new InetSocketAddress(GROUP, portOf(staying.localAddress()));
        DatagramChannel sender = done(onLoopback().bind(wildcard, 0));

        burst(sender, payloads(5, 10), group);
        stays.expect(payloads(5, 10));
        leaves.expect(payloads(5, 10));

        done(leaving.leave(GROUP, loopback));
        burst(done(onLoopback().connect(group, ANY_PORT)), List.of(noise(1), noise(0)), group);
        stays.expect(List.of(noise(1), noise(0)));
        letLoopTurn();
        assertTrue(leaves.arrivals.isEmpty());
    }

    @Test
    void mistakesAreNamed() throws Exception {
        NetworkInterface loopback = NetworkInterface.getByName("lo");
        DatagramChannel channel = bound();
        assertThrows(IllegalArgumentException.class, () -> channel.join(LOOPBACK, loopback));
        assertFails(
                SocketException.class,
                channel.leave(GROUP, loopback),
                "Cannot leave 239.255.77.1 on lo",
                "not a member");
        done(channel.join(GROUP, loopback));
        assertFails(SocketException.class, channel.join(GROUP, loopback), "Cannot join", "member already");
        assertFails(SocketException.class, channel.join(InetAddress.ofLiteral("ff11::77"), loopback), "IPv4 socket");
        assertFails(
                SocketException.class,
                channel.setOption(ChannelOption.IP_MULTICAST_IF, "absent0"),
                "IP_MULTICAST_IF",
                "absent0");
        done(channel.close());
        assertFails(ClosedChannelException.class, channel.leave(GROUP, loopback));
    }

    @Test
    void multicastOptionsReachTheSocket() throws Throwable {
        Platform.requireIpv6();
        DatagramBootstrap tuned =
                udp().option(ChannelOption.IP_MULTICAST_TTL, 7).option(ChannelOption.IP_MULTICAST_LOOP, false);
        KernelSocket ipv4 = KernelSocket.udp(done(tuned.bind(ANY_PORT)));
        assertEquals(7, ipv4.option(KernelSocket.Option.IP_MULTICAST_TTL));
        assertEquals(0, ipv4.option(KernelSocket.Option.IP_MULTICAST_LOOP));
        KernelSocket both = KernelSocket.udp(done(tuned.bind("::", 0)));
        assertEquals(7, both.option(KernelSocket.Option.IPV6_MULTICAST_HOPS));
        assertEquals(0, both.option(KernelSocket.Option.IPV6_MULTICAST_LOOP));
        assertEquals(7, both.option(KernelSocket.Option.IP_MULTICAST_TTL));
        assertEquals(0, both.option(KernelSocket.Option.IP_MULTICAST_LOOP));
    }

    private DatagramBootstrap onLoopback() {
        return udp().option(ChannelOption.IP_MULTICAST_IF, "lo").option(ChannelOption.IP_MULTICAST_TTL, 0);
    }
}
