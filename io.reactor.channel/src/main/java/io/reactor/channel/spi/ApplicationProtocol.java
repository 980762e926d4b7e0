package io.reactor.channel.spi;

import io.reactor.base.AttributeKey;
import io.reactor.base.Future;

/**
 * How a handler that secures a connection, such as TLS, tells later handlers which protocol the peers agreed on (ALPN).
 *
 * <pre>{@code
 * Future<String> protocol = ctx.channel().attributes().get(ApplicationProtocol.KEY);
 * if (protocol == null) {
 *     // The connection is in the clear.
 * } else {
 *     protocol.addListener(agreed -> { if (agreed.isSuccess()) speak(agreed.resultNow()); });
 * }
 * }</pre>
 */
public final class ApplicationProtocol {
    /**
     * Set for as long as that handler is in the pipeline. The future is unfinished while the peers negotiate. It gives
     * a name such as {@code "h2"}, or the empty string if they agreed on none, and fails if the handshake does. It is
     * done, and its listeners have run on the loop, before the first decrypted byte is passed on.
     */
    public static final AttributeKey<Future<String>> KEY = AttributeKey.named("application protocol");

    private ApplicationProtocol() {}
}
