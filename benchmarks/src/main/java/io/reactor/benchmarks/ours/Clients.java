package io.reactor.benchmarks.ours;

import io.reactor.benchmarks.shared.Dialer;
import io.reactor.benchmarks.shared.NumberedFrames;
import io.reactor.benchmarks.shared.Work;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Bootstrap;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.codec.LengthFrames;
import io.reactor.http.HttpClientCodec;
import io.reactor.http.HttpException;
import io.reactor.http.HttpRequest;
import io.reactor.http.HttpResponse;
import java.io.IOException;
import java.util.function.Supplier;

/** Our side of the client rows. Each checks a reply, and sends another request in its place. */
public final class Clients {
    private Clients() {}

    private static void dial(Supplier<ChannelHandler> codec, Supplier<Caller> newCaller)
            throws IOException, InterruptedException {
        try (var loops = Serving.oneLoop()) {
            Dialer.serve(loops.transport(), (server, inFlight) -> {
                Caller caller = newCaller.get();
                caller.inFlight = inFlight;
                new Bootstrap(loops)
                        .pipeline(pipeline -> pipeline.addLast(codec.get(), caller))
                        .connect(server)
                        .await();
            });
        }
    }

    abstract static class Caller extends ChannelHandler {
        int inFlight;

        abstract void send(ChannelHandlerContext ctx);

        @Override
        public final void channelActive(ChannelHandlerContext ctx) {
            for (int i = 0; i < inFlight; i++) {
                send(ctx);
            }
        }
    }

    /** Sends numbered frames. */
    public static final class OfFrames extends Caller {
        private final NumberedFrames frames = new NumberedFrames();
        private final byte[] reply = new byte[NumberedFrames.BYTES];

        static void main() throws IOException, InterruptedException {
            dial(LengthFrames::int32, OfFrames::new);
        }

        @Override
        void send(ChannelHandlerContext ctx) {
            ctx.write(ctx.allocator().copyOf(frames.next()));
        }

        @Override
        public void channelRead(ChannelHandlerContext ctx, Object message) {
            try (var frame = (Buffer) message) {
                frames.check(reply, frame.readBytes(reply).readableBytes());
            }
            send(ctx);
        }
    }

    /** Asks for the greeting. */
    public static final class OfHttp extends Caller {
        static void main() throws IOException, InterruptedException {
            dial(HttpClientCodec::http1, OfHttp::new);
        }

        @Override
        void send(ChannelHandlerContext ctx) {
            ctx.write(HttpRequest.get("/plaintext"));
        }

        @Override
        public void channelRead(ChannelHandlerContext ctx, Object message) {
            try (var response = (HttpResponse) message) {
                if (response.status() != 200 || !response.bodyText().equals(Work.GREETING)) {
                    throw new IllegalStateException("Wrong response: " + response);
                }
            }
            send(ctx);
        }

        /** A round ends with requests unanswered. The codec closes after any such error, which fails a round that goes on. */
        @Override
        public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
            if (!(cause instanceof HttpException)) {
                ctx.fireExceptionCaught(cause);
            }
        }
    }
}
