package io.reactor.natives.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.channel.Channel;
import io.reactor.channel.ChannelOption;
import java.nio.channels.ClosedChannelException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Options reach the socket. The kernel is asked, not the channel. */
class OptionsTest extends Contract {
    @Test
    void listenerOptions() throws Exception {
        Channel listener =
                listen(server().option(ChannelOption.SO_BACKLOG, 37).option(ChannelOption.SO_RCVBUF, 20_000));
        String socket = describe(listener, "listening");
        assertTrue(socket.matches("(?s)0\\s+37\\s.*"), socket);
        // Linux doubles buffer sizes.
        assertMentions(socket, "rb40000,");
    }

    @Test
    void childOptions() throws Exception {
        assertTuned(accept(server().childOption(ChannelOption.SO_KEEPALIVE, true)
                        .childOption(ChannelOption.SO_SNDBUF, 10_000)
                        .childOption(ChannelOption.SO_RCVBUF, 20_000))
                .channel());
    }

    @Test
    void clientOptions() throws Exception {
        assertTuned(connect(client().option(ChannelOption.SO_KEEPALIVE, true)
                        .option(ChannelOption.SO_SNDBUF, 10_000)
                        .option(ChannelOption.SO_RCVBUF, 20_000))
                .channel());
    }

    @Test
    void optionsChangeOnALiveChannel() throws Exception {
        Channel channel = accept().channel();
        assertFalse(describe(channel, "established").contains("keepalive"));
        channel.setOption(ChannelOption.SO_KEEPALIVE, true);
        channel.setOption(ChannelOption.SO_SNDBUF, 10_000);
        done(channel.setOption(ChannelOption.SO_RCVBUF, 20_000));
        assertTuned(channel);
        done(channel.abort());
        assertFails(ClosedChannelException.class, channel.setOption(ChannelOption.SO_KEEPALIVE, false));
    }

    @Test
    void noDelayIsOnUnlessTurnedOff() throws Throwable {
        assertTrue(hasNoDelay(accept().channel()));
        assertTrue(hasNoDelay(connect(client()).channel()));
        assertFalse(hasNoDelay(
                accept(server().childOption(ChannelOption.TCP_NODELAY, false)).channel()));
    }

    @Test
    void aMisplacedOrInvalidOptionIsNamed() {
        var misplaced =
                assertThrows(IllegalArgumentException.class, () -> server().option(ChannelOption.TCP_NODELAY, true));
        assertMentions(misplaced.getMessage(), "TCP_NODELAY is not an option of a listener");
        var invalid = assertThrows(IllegalArgumentException.class, () -> client().option(ChannelOption.SO_SNDBUF, -1));
        assertMentions(invalid.getMessage(), "SO_SNDBUF");
    }

    private static void assertTuned(Channel channel) throws Exception {
        String socket = describe(channel, "established");
        List.of("keepalive", "tb20000,", "rb40000,").forEach(word -> assertMentions(socket, word));
        assertEquals(10_000, channel.option(ChannelOption.SO_SNDBUF));
    }

    private static boolean hasNoDelay(Channel channel) throws Throwable {
        return KernelSocket.tcp(channel, "established").option(KernelSocket.Option.TCP_NODELAY) != 0;
    }

    private static String describe(Channel channel, String state) throws Exception {
        return KernelSocket.tcp(channel, state).description();
    }
}
