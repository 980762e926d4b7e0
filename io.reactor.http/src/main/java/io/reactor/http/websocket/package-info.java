/**
 * WebSocket for servers and clients. Begin with {@link io.reactor.http.websocket.WebSocketServerCodec} or
 * {@link io.reactor.http.websocket.WebSocketClientCodec}. Of its messages and events, only a
 * {@link io.reactor.http.websocket.WebSocketMessage} needs releasing.
 *
 * <p>A codec runs on its channel's loop. A message or a builder belongs to one thread at a time.
 */
package io.reactor.http.websocket;
