/**
 * Both ends of a tunnel through an HTTP proxy, made with {@code CONNECT}.
 *
 * <p>The handlers run on their channel's loop.
 */
package io.reactor.http.tunnel;
