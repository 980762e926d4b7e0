/** Both ends of a tunnel through an HTTP proxy, made with {@code CONNECT}. */
package io.reactor.http.tunnel;
