/**
 * HTTP/1.1 and HTTP/2, with one set of messages. Begin with {@link io.reactor.http.HttpServerCodec} or
 * {@link io.reactor.http.HttpClientCodec}. {@link io.reactor.http.HttpMessage} says who owns a body.
 *
 * <p>A codec runs on its channel's loop. A message, its headers and a builder belong to one thread at a time.
 */
package io.reactor.http;
