/** TLS for servers and clients, from a connection's start or later. Begin with {@link io.reactor.tls.TlsContext}. */
package io.reactor.tls;
