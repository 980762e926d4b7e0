/** RTSP 1.0 with interleaved media. Begin with {@link io.reactor.http.rtsp.RtspCodec}. */
package io.reactor.http.rtsp;
