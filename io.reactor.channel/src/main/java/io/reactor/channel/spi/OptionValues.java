package io.reactor.channel.spi;

import io.reactor.base.internal.Nanos;
import io.reactor.channel.ChannelOption;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Option values as sockets take them. */
public final class OptionValues {
    private OptionValues() {}

    /** Times are rounded up, to milliseconds for the user timeout and to seconds for the rest. */
    public static int asInt(ChannelOption<?> option, Object value) {
        if (value instanceof Duration time) {
            TimeUnit unit = option == ChannelOption.TCP_USER_TIMEOUT ? TimeUnit.MILLISECONDS : TimeUnit.SECONDS;
            return Math.clamp(Math.ceilDiv(Nanos.of(time), unit.toNanos(1)), 0, Integer.MAX_VALUE);
        }
        if (value instanceof Boolean on) {
            return on ? 1 : 0;
        }
        return (Integer) value;
    }

    /** Systems accept some other options on a Unix socket, and then ignore them. */
    public static void checkForUnixSocket(ChannelOption<?> option) throws SocketException {
        if (option != ChannelOption.SO_SNDBUF && option != ChannelOption.SO_RCVBUF) {
            throw new SocketException("a Unix socket does not have it");
        }
    }

    public static NetworkInterface asInterface(Object name) throws SocketException {
        NetworkInterface found = NetworkInterface.getByName((String) name);
        if (found == null) {
            throw new SocketException("there is no interface named " + name);
        }
        return found;
    }
}
