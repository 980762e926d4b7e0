package io.reactor.natives.linux;

import static io.reactor.natives.linux.Linux.LIBC;

import io.reactor.channel.spi.EndpointResults;
import java.net.SocketException;

/** A request whose results go to a channel. One that cannot be handled fails that channel, and not the loop. */
abstract class SocketRequest extends Request {
    final EndpointResults results;

    SocketRequest(UringPoller poller, int descriptor, EndpointResults results) {
        super(poller, descriptor);
        this.results = results;
    }

    static SocketException errorOf(int result) {
        return new SocketException(LIBC.describe(-result));
    }

    abstract void handle(int result, int flags);

    @Override
    final void completed(int result, int flags) {
        try {
            handle(result, flags);
        } catch (Throwable e) {
            results.failed(e);
        }
    }
}
