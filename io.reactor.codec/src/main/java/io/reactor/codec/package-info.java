/**
 * Handlers that turn bytes into frames, text and protobuf messages, or compress them, and bases for a codec of your own.
 *
 * <p>Each runs on its channel's loop, and serves one channel unless it says that it is sharable. It takes over what it is
 * given to read or write, and the next handler owns what it passes on.
 */
package io.reactor.codec;
