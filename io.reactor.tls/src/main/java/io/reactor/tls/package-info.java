/**
 * TLS for servers and clients, from a connection's start or later. Begin with {@link io.reactor.tls.TlsContext}.
 *
 * <p>A handler runs on its channel's loop. It takes over what it is given to read or write, and the next handler owns
 * what it passes on.
 */
package io.reactor.tls;
