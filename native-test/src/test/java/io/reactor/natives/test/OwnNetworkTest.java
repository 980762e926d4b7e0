package io.reactor.natives.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.Future;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.DatagramChannel;
import java.io.IOException;
import java.net.BindException;
import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Cases that need the network set up differently. Each runs in a JVM that has a network namespace to itself. */
class OwnNetworkTest extends UdpContract {
    @Test
    void withoutIpv6() throws Exception {
        runAfter("echo 1 > /proc/sys/net/ipv6/conf/lo/disable_ipv6", "ipv6FailsAndIpv4Works");
    }

    @Test
    void withASmallMtuAndIpv6Multicast() throws Exception {
        Platform.requireUnemulatedMulticast();
        Platform.requireIpv6();
        runAfter(
                "ip link set lo mtu 1280 && ip -6 route add local ff15::/16 dev lo",
                "runsTooLargeForOffloadStillArrive",
                "ipv6GroupsReachTheirMembers");
    }

    /** Loopback otherwise takes each datagram at once, so that a send buffer never fills. */
    @Test
    void withASlowLink() throws Exception {
        Platform.requireLinuxProgram("tc");
        runAfter(
                "tc qdisc add dev lo root tbf rate 20mbit burst 4k limit 1m",
                "datagramsWaitForRoomEvenWhileClosing",
                "aProducerThatIgnoresTheBacklogLosesOnlyWhatIsRefused");
    }

    @Test
    @Tag("long")
    void withALinkLocalAddressAndSocketsThatAreIpv6OnlyByDefault() throws Exception {
        Platform.requireIpv6();
        runAfter(
                "ip addr add fe80::1/64 dev lo nodad && echo 1 > /proc/sys/net/ipv6/bindv6only",
                "aScopeGoesToTheSystemAndComesBack",
                "aBarePortStillServesIpv4");
    }

    void aScopeGoesToTheSystemAndComesBack() throws Exception {
        Channel listener = done(server(ECHO).bind("fe80::1%lo", 0));
        var scoped = (Inet6Address) addressOf(listener).getAddress();
        assertEquals(NetworkInterface.getByName("lo").getIndex(), scoped.getScopeId());
        done(client().connect(listener.localAddress()));
    }

    void aBarePortStillServesIpv4() throws Exception {
        dial(at("127.0.0.1", portOf(done(server(ECHO).bind(0)).localAddress()))).expectEcho();
    }

    void datagramsWaitForRoomEvenWhileClosing() throws Exception {
        UdpPeer peer = udpPeer();
        for (int length : new int[] {1000, 1500}) {
            DatagramChannel sender =
                    done(udp().option(ChannelOption.SO_SNDBUF, 4 * KIB).bind(ANY_PORT));
            payloads(80, length).forEach(bytes -> sender.write(datagram(bytes, peer.address())));
            done(sender.close());
            assertEquals(0, sender.failedDatagrams());
            peer.expect(payloads(80, length));
        }
    }

    void aProducerThatIgnoresTheBacklogLosesOnlyWhatIsRefused() throws Exception {
        UdpPeer peer = udpPeer();
        DatagramChannel sender = done(udp().option(ChannelOption.SO_SNDBUF, 4 * KIB)
                .option(ChannelOption.WRITE_LIMIT_BYTES, 70_000L)
                .bind(ANY_PORT));
        List<byte[]> payloads = payloads(1000, 1500);
        List<Future<Channel>> writes = burst(
                sender,
                payloads.stream().map(bytes -> datagram(bytes, peer.address())).toList());
        int refused = 0;
        for (int i = 0; i < writes.size(); i++) {
            Future<Channel> write = writes.get(i);
            eventually("the write ends", write::isDone);
            if (write.isSuccess()) {
                peer.expect(payloads.get(i));
            } else {
                assertFails(IOException.class, write, "WRITE_LIMIT_BYTES");
                refused++;
            }
        }
        assertTrue(refused > 0);
        assertEquals(refused, sender.failedDatagrams());
        done(sender.whenWritable());
    }

    void ipv6FailsAndIpv4Works() throws Exception {
        assertFails(BindException.class, server().bind("::1", 0), "Cannot bind [0:0:0:0:0:0:0:1]:0");
        assertFails(BindException.class, udp().bind("::1", 0), "Cannot bind [0:0:0:0:0:0:0:1]:0");
        dial(echoServer(loops)).expectEcho();
        dial(at("127.0.0.1", portOf(done(server(ECHO).bind(0)).localAddress()))).expectEcho();
        udpPeer()
                .expectEcho(
                        noise(1), at("127.0.0.1", portOf(done(udp(ECHO).bind(0)).localAddress())));
    }

    void runsTooLargeForOffloadStillArrive() throws Exception {
        for (String host : List.of("127.0.0.1", "::1")) {
            UdpPeer peer = udpPeer(at(host, 0));
            DatagramChannel sender = done(udp().bind(host, 0));
            for (int length : new int[] {1400, 1300, 1200, 1400}) {
                burst(sender, payloads(10, length), peer.address());
                peer.expect(payloads(10, length));
            }
        }
    }

    void ipv6GroupsReachTheirMembers() throws Exception {
        NetworkInterface loopback = NetworkInterface.getByName("lo");
        var mailbox = new Mailbox();
        DatagramChannel member = done(udp(mailbox).bind(0));
        InetSocketAddress group = at("ff15::77", portOf(member.localAddress()));
        DatagramChannel sender =
                done(udp().option(ChannelOption.IP_MULTICAST_IF, "lo").bind("::1", 0));
        done(member.join(group.getAddress(), loopback));
        burst(sender, payloads(3, 10), group);
        mailbox.expect(payloads(3, 10));
        done(member.leave(group.getAddress(), loopback));
        burst(sender, payloads(1, 11), group);
        burst(sender, payloads(1, 12), at("::1", group.getPort()));
        mailbox.expect(payloads(1, 12));
    }

    private void runAfter(String setUp, String... cases) throws Exception {
        Platform.requireLinuxProgram("unshare");
        Platform.requireLinuxProgram("ip");
        Platform.requireOnLinux(
                Programs.start(List.of("unshare", "-rn", "true")).waitFor() == 0, "network namespaces are not allowed");
        var command = new ArrayList<>(
                List.of("unshare", "-rn", "sh", "-c", "ip link set lo up && " + setUp + " && exec \"$@\"", "sh"));
        command.addAll(Programs.javaWithModules(Programs.GRANT, ContractProcess.class.getName(), transport.name()));
        Stream.of(cases).forEach(name -> command.add("OwnNetworkTest." + name));
        assertMentions(Programs.run(command), "passed OwnNetworkTest." + cases[cases.length - 1]);
    }
}
