/**
 * RTSP 1.0 with interleaved media. Begin with {@link io.reactor.http.rtsp.RtspCodec}.
 *
 * <p>The codec runs on its channel's loop. A message or a builder belongs to one thread at a time.
 */
package io.reactor.http.rtsp;
