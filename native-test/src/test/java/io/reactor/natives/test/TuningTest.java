package io.reactor.natives.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.Future;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.DatagramBootstrap;
import io.reactor.channel.ServerBootstrap;
import io.reactor.channel.Transport;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketException;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;

/** Keep-alive timing, timeouts, lingering and shared ports. */
class TuningTest extends Contract {
    @Test
    void keepAliveTimingIsRoundedUpToSeconds() throws Throwable {
        Channel channel = accept(server().childOption(ChannelOption.TCP_KEEPIDLE, Duration.ofSeconds(70))
                        .childOption(ChannelOption.TCP_KEEPINTERVAL, Duration.ofMillis(2100))
                        .childOption(ChannelOption.TCP_KEEPCOUNT, 4))
                .channel();
        KernelSocket socket = KernelSocket.tcp(channel, "established");
        assertEquals(70, socket.option(KernelSocket.Option.TCP_KEEPIDLE));
        assertEquals(3, socket.option(KernelSocket.Option.TCP_KEEPINTVL));
        assertEquals(4, socket.option(KernelSocket.Option.TCP_KEEPCNT));
    }

    /** The JDK offers those options only if this module is there, and a linked image has only what is required. */
    @Test
    void keepAliveTimingSurvivesLinking() {
        assertTrue(Channel.class.getModule().getDescriptor().requires().stream()
                .anyMatch(module -> module.name().equals("jdk.net")));
    }

    @Test
    void theUserTimeoutIsSetOrRefused() throws Throwable {
        Duration timeout = Duration.ofMillis(12_345);
        ServerBootstrap server = server().childOption(ChannelOption.TCP_USER_TIMEOUT, timeout);
        if (Platform.isNativeLinux(transport)) {
            KernelSocket socket = KernelSocket.tcp(accept(server).channel(), "established");
            assertEquals(12_345, socket.option(KernelSocket.Option.TCP_USER_TIMEOUT));
            return;
        }
        assertFails(BindException.class, server.bind(ANY_PORT), "cannot set TCP_USER_TIMEOUT");
        assertFails(
                ConnectException.class,
                client().option(ChannelOption.TCP_USER_TIMEOUT, timeout)
                        .connect(plainListener().getLocalSocketAddress()),
                "cannot set TCP_USER_TIMEOUT");
        Channel live = accept().channel();
        assertFails(SocketException.class, live.setOption(ChannelOption.TCP_USER_TIMEOUT, timeout), "TCP_USER_TIMEOUT");
        assertEquals(Duration.ZERO, live.option(ChannelOption.TCP_USER_TIMEOUT));
        assertTrue(live.isActive());
    }

    @Test
    void aValueThatTheSystemRefusesFailsTheBind() {
        Platform.requireLinux();
        assertFails(
                BindException.class,
                server().childOption(ChannelOption.TCP_KEEPCOUNT, 1000).bind(ANY_PORT),
                "cannot set TCP_KEEPCOUNT");
    }

    @Test
    void anOptionOfAnotherProtocolIsRefusedAtOnce() {
        var tcp = assertThrows(
                IllegalArgumentException.class,
                () -> new DatagramBootstrap(loops).option(ChannelOption.TCP_NODELAY, true));
        assertMentions(tcp.getMessage(), "TCP_NODELAY is not an option of a UDP socket");
        var udp = assertThrows(IllegalArgumentException.class, () -> client().option(ChannelOption.SO_BROADCAST, true));
        assertMentions(udp.getMessage(), "SO_BROADCAST is not an option of a client");
    }

    @Test
    void aLingerOfZeroResets() throws Exception {
        Connection connection = accept(server().childOption(ChannelOption.SO_LINGER, Duration.ZERO));
        done(connection.channel().close());
        connection.peer().expectReset();
    }

    @Test
    void aLingerBoundsACloseWithoutBlockingTheLoop() throws Exception {
        Connection stuck = accept(server().childOption(ChannelOption.SO_LINGER, Duration.ofMillis(200)));
        Future<Channel> written = stuck.channel().writeWithFuture(zeros(FLOOD_BYTES));
        Future<Channel> closed = stuck.channel().close();
        dial(echoServer(loops)).expectEcho();
        done(closed);
        assertFails(ClosedChannelException.class, written);
        stuck.peer().expectReset();
    }

    @Test
    void aLingerThatEndsAfterDeliveryDoesNotReset() throws Exception {
        Connection connection = accept(server().childOption(ChannelOption.SO_LINGER, Duration.ofMillis(100)));
        connection.channel().write(text("bye"));
        done(connection.channel().close());
        connection.peer().expect("bye");
        connection.peer().expectEnd();
    }

    @Test
    void aPortIsSharedOnlyByThoseThatAskForIt() throws Exception {
        SocketAddress shared =
                listen(server().option(ChannelOption.SO_REUSEPORT, true)).localAddress();
        assertFails(BindException.class, server().bind(shared), "in use");
        assertEquals(
                shared,
                done(server().option(ChannelOption.SO_REUSEPORT, true).bind(shared))
                        .localAddress());

        DatagramBootstrap udp = new DatagramBootstrap(loops).option(ChannelOption.SO_REUSEPORT, true);
        InetSocketAddress first = done(udp.bind(ANY_PORT)).localAddress();
        assertEquals(first, done(udp.bind(first)).localAddress());
    }

    @Test
    void eachLoopListensAndKeepsItsConnections() throws Exception {
        var accepted = new CopyOnWriteArrayList<Channel>();
        List<Channel> listeners = done(new ServerBootstrap(group(settings -> settings.threads(3)))
                .childPipeline(pipeline -> accepted.add(pipeline.addLast(ECHO).channel()))
                .bindOnEachLoop(ANY_PORT));
        assertEquals(3, listeners.stream().map(Channel::eventLoop).distinct().count());
        assertEquals(1, listeners.stream().map(Channel::localAddress).distinct().count());
        for (int i = 0; i < 60; i++) {
            dial(listeners.getFirst()).expectEcho();
        }
        accepted.forEach(child -> assertSame(child.parent().eventLoop(), child.eventLoop()));
        boolean spread = OS.LINUX.isCurrentOs() && transport != Transport.KQUEUE;
        assertEquals(
                spread ? 3 : 1,
                accepted.stream().map(Channel::parent).distinct().count());
    }

    @Test
    void listeningOnEachLoopFailsAsAWhole() throws Exception {
        var opened = new CopyOnWriteArrayList<Channel>();
        ServerBootstrap server = new ServerBootstrap(group(settings -> settings.threads(3)))
                .childPipeline(_ -> {})
                .pipeline(pipeline -> {
                    opened.add(pipeline.channel());
                    if (opened.size() == 3) {
                        throw new IllegalStateException("the third");
                    }
                });
        assertFails(IllegalStateException.class, server.bindOnEachLoop(ANY_PORT), "the third");
        for (Channel listener : opened) {
            done(listener.closeFuture());
        }
    }
}
