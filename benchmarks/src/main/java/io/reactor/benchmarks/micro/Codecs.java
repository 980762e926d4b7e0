package io.reactor.benchmarks.micro;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** The time that one message takes through each library's stock codecs. See {@link CodecEcho}. */
public class Codecs {
    // Messages in a batch, so that each takes some milliseconds and is a whole number of rounds of its input.
    private static final int MANY = 65_536;
    private static final int SOME = 4096;
    private static final int FEW = 64;

    @Benchmark
    @OperationsPerInvocation(MANY)
    public void protobufSmallReactor(Loop.Reactor loop, ReactorCodecs codecs) throws Exception {
        codecs.echo(loop, CodecLoad.PROTOBUF_SMALL, MANY);
    }

    @Benchmark
    @OperationsPerInvocation(MANY)
    public void protobufSmallNetty(Loop.Netty loop, NettyCodecs codecs) throws Exception {
        codecs.echo(loop, CodecLoad.PROTOBUF_SMALL, MANY);
    }

    @Benchmark
    @OperationsPerInvocation(SOME)
    public void protobufLargeReactor(Loop.Reactor loop, ReactorCodecs codecs) throws Exception {
        codecs.echo(loop, CodecLoad.PROTOBUF_LARGE, SOME);
    }

    @Benchmark
    @OperationsPerInvocation(SOME)
    public void protobufLargeNetty(Loop.Netty loop, NettyCodecs codecs) throws Exception {
        codecs.echo(loop, CodecLoad.PROTOBUF_LARGE, SOME);
    }

    @Benchmark
    @OperationsPerInvocation(MANY)
    public void linesSmallReactor(Loop.Reactor loop, ReactorCodecs codecs) throws Exception {
        codecs.echo(loop, CodecLoad.LINES_SMALL, MANY);
    }

    @Benchmark
    @OperationsPerInvocation(MANY)
    public void linesSmallNetty(Loop.Netty loop, NettyCodecs codecs) throws Exception {
        codecs.echo(loop, CodecLoad.LINES_SMALL, MANY);
    }

    @Benchmark
    @OperationsPerInvocation(SOME)
    public void linesLargeReactor(Loop.Reactor loop, ReactorCodecs codecs) throws Exception {
        codecs.echo(loop, CodecLoad.LINES_LARGE, SOME);
    }

    @Benchmark
    @OperationsPerInvocation(SOME)
    public void linesLargeNetty(Loop.Netty loop, NettyCodecs codecs) throws Exception {
        codecs.echo(loop, CodecLoad.LINES_LARGE, SOME);
    }

    @Benchmark
    @OperationsPerInvocation(SOME)
    public void gzipSmallReactor(Loop.Reactor loop, ReactorCodecs codecs) throws Exception {
        codecs.echo(loop, CodecLoad.GZIP_SMALL, SOME);
    }

    @Benchmark
    @OperationsPerInvocation(SOME)
    public void gzipSmallNetty(Loop.Netty loop, NettyCodecs codecs) throws Exception {
        codecs.echo(loop, CodecLoad.GZIP_SMALL, SOME);
    }

    @Benchmark
    @OperationsPerInvocation(FEW)
    public void gzipLargeReactor(Loop.Reactor loop, ReactorCodecs codecs) throws Exception {
        codecs.echo(loop, CodecLoad.GZIP_LARGE, FEW);
    }

    @Benchmark
    @OperationsPerInvocation(FEW)
    public void gzipLargeNetty(Loop.Netty loop, NettyCodecs codecs) throws Exception {
        codecs.echo(loop, CodecLoad.GZIP_LARGE, FEW);
    }

    @Benchmark
    @OperationsPerInvocation(MANY)
    public void gunzipSmallReactor(Loop.Reactor loop, ReactorCodecs codecs) throws Exception {
        codecs.echo(loop, CodecLoad.GUNZIP_SMALL, MANY);
    }

    @Benchmark
    @OperationsPerInvocation(MANY)
    public void gunzipSmallNetty(Loop.Netty loop, NettyCodecs codecs) throws Exception {
        codecs.echo(loop, CodecLoad.GUNZIP_SMALL, MANY);
    }

    @Benchmark
    @OperationsPerInvocation(FEW)
    public void gunzipLargeReactor(Loop.Reactor loop, ReactorCodecs codecs) throws Exception {
        codecs.echo(loop, CodecLoad.GUNZIP_LARGE, FEW);
    }

    @Benchmark
    @OperationsPerInvocation(FEW)
    public void gunzipLargeNetty(Loop.Netty loop, NettyCodecs codecs) throws Exception {
        codecs.echo(loop, CodecLoad.GUNZIP_LARGE, FEW);
    }

    @Benchmark
    @OperationsPerInvocation(SOME)
    public void httpReactor(Loop.Reactor loop, ReactorCodecs codecs) throws Exception {
        codecs.echo(loop, CodecLoad.HTTP, SOME);
    }

    @Benchmark
    @OperationsPerInvocation(SOME)
    public void httpNetty(Loop.Netty loop, NettyCodecs codecs) throws Exception {
        codecs.echo(loop, CodecLoad.HTTP, SOME);
    }

    @Benchmark
    @OperationsPerInvocation(SOME)
    public void rtspReactor(Loop.Reactor loop, ReactorCodecs codecs) throws Exception {
        codecs.echo(loop, CodecLoad.RTSP, SOME);
    }

    @Benchmark
    @OperationsPerInvocation(SOME)
    public void rtspNetty(Loop.Netty loop, NettyCodecs codecs) throws Exception {
        codecs.echo(loop, CodecLoad.RTSP, SOME);
    }

    @Benchmark
    @OperationsPerInvocation(SOME)
    public void deflatedWebSocketReactor(Loop.Reactor loop, ReactorCodecs codecs) throws Exception {
        codecs.echo(loop, CodecLoad.DEFLATED_WEBSOCKET, SOME);
    }

    @Benchmark
    @OperationsPerInvocation(SOME)
    public void deflatedWebSocketNetty(Loop.Netty loop, NettyCodecs codecs) throws Exception {
        codecs.echo(loop, CodecLoad.DEFLATED_WEBSOCKET, SOME);
    }
}
