package io.reactor.stress.simulation;

import io.reactor.base.Promise;
import io.reactor.base.ReferenceCounted;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.codec.Decoder;
import io.reactor.codec.Encoder;
import java.io.Serial;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;

/** The handlers that a simulated pipeline is made of. */
final class Handlers {
    static final int MAX_PIECE_BYTES = 48;

    private Handlers() {}

    /** The only error that handlers throw. */
    static final class Mischief extends RuntimeException {
        @Serial
        private static final long serialVersionUID = 1;

        Mischief() {
            super("mischief", null, false, false);
        }
    }

    /** Comes first, and so sees the raw input, and each end of output last. */
    static final class Edge extends Probe {
        int receivedBytes;
        boolean inBatch;
        boolean closePassed;
        boolean heardWritable = true;

        Edge(Application application) {
            super(application, true);
        }

        @Override
        public void channelRead(ChannelHandlerContext ctx, Object message) {
            receivedBytes += ((Buffer) message).readableBytes();
            inBatch = true;
            super.channelRead(ctx, message);
        }

        @Override
        public void channelReadComplete(ChannelHandlerContext ctx) {
            inBatch = false;
            super.channelReadComplete(ctx);
        }

        @Override
        public void channelWritabilityChanged(ChannelHandlerContext ctx) {
            heardWritable = ctx.channel().isWritable();
            super.channelWritabilityChanged(ctx);
        }

        @Override
        public void shutdownOutput(ChannelHandlerContext ctx) {
            application.ledger.noteEndPassed(ctx.channel());
            ctx.shutdownOutput();
        }

        @Override
        public void close(ChannelHandlerContext ctx) {
            closePassed = true;
            application.ledger.noteEndPassed(ctx.channel());
            ctx.close();
        }
    }

    /** Comes last. Whatever the decoders before it do, it must get the peer's bytes in order. */
    static final class Sink extends Probe {
        int receivedBytes;
        private final boolean keepsEnd;

        Sink(Application application) {
            super(application, true);
            keepsEnd = script.oneIn(2);
        }

        @Override
        public void channelRead(ChannelHandlerContext ctx, Object message) {
            checkTakesInput();
            try (Buffer buffer = (Buffer) message) {
                var bytes = MemorySegment.ofArray(buffer.toByteArray());
                script.note("sink gets", bytes.byteSize(), "at", receivedBytes);
                script.check(
                        Script.noise(receivedBytes, buffer.readableBytes()).mismatch(bytes) < 0,
                        "input arrives in order, with no hole");
                receivedBytes += (int) bytes.byteSize();
            }
            script.check(ctx.channel().isOpen(), "a closing channel throws its input away");
            application.pauses.noteMessage();
            react("read");
        }

        @Override
        void passEndOn(ChannelHandlerContext ctx) {
            script.check(receivedBytes == application.inputBytes, "the end comes behind all input");
            if (!keepsEnd) {
                ctx.fireChannelInputEnded();
            }
        }
    }

    /** Splits writes, and throws from outbound calls. */
    static final class Meddler extends Probe {
        Meddler(Application application) {
            super(application, false);
        }

        @Override
        public void write(ChannelHandlerContext ctx, Object message, Promise<Channel> promise) {
            if (application.throwsNow()) {
                Ledger.Write whole = application.ledger.find(message);
                if (whole != null) {
                    script.note("refuses", whole);
                    whole.refused = true;
                    ReferenceCounted.releaseIfCounted(message);
                    throw new Mischief();
                }
            }
            if (message instanceof Buffer buffer && buffer.readableBytes() > 1 && script.oneIn(2)) {
                try (buffer) {
                    ctx.write(buffer.readSlice(1 + script.below(buffer.readableBytes() - 1)));
                    application.maybeThrow("in mid-write");
                    ctx.write(buffer.readSlice(buffer.readableBytes()), promise);
                }
            } else {
                ctx.write(message, promise);
            }
        }

        @Override
        public void flush(ChannelHandlerContext ctx) {
            ctx.flush();
            application.maybeThrow("after a flush");
        }

        @Override
        public void shutdownOutput(ChannelHandlerContext ctx) {
            application.maybeThrow("from shutdownOutput");
            ctx.shutdownOutput();
        }

        @Override
        public void close(ChannelHandlerContext ctx) {
            application.maybeThrow("from close");
            ctx.close();
        }
    }

    /** Holds writes until a flush, as TLS and compression do. */
    static final class Batcher extends ChannelHandler {
        private final ArrayDeque<Runnable> held = new ArrayDeque<>();
        private long heldBytes;

        @Override
        public void write(ChannelHandlerContext ctx, Object message, Promise<Channel> promise) {
            held.add(() -> ctx.write(message, promise));
            heldBytes += ((Buffer) message).readableBytes();
            ctx.setHeldWriteBytes(heldBytes);
        }

        @Override
        public void flush(ChannelHandlerContext ctx) {
            handlerRemoved(ctx);
            ctx.flush();
        }

        @Override
        public void handlerRemoved(ChannelHandlerContext ctx) {
            for (Runnable write = held.poll(); write != null; write = held.poll()) {
                write.run();
            }
            heldBytes = 0;
            ctx.setHeldWriteBytes(0);
        }
    }

    /** Cuts the stream into pieces, wherever in it it starts, and loses no byte. */
    static final class Chopper extends Decoder {
        private final Application application;

        Chopper(Application application) {
            this.application = application;
        }

        @Override
        protected Object decode(ChannelHandlerContext ctx, Buffer in) {
            application.maybeThrow("from decode");
            int length = 1 + Math.floorMod(in.getByte(in.readerIndex()), MAX_PIECE_BYTES);
            return in.readableBytes() < length ? null : in.readSlice(length);
        }

        @Override
        protected Object decodeLast(ChannelHandlerContext ctx, Buffer in) {
            return in.isReadable() ? in.readSlice(in.readableBytes()) : null;
        }
    }

    static final class WriteEncoder extends Encoder<Ledger.Write> {
        WriteEncoder() {
            super(Ledger.Write.class);
        }

        @Override
        protected void encode(ChannelHandlerContext ctx, Ledger.Write write, Buffer out) {
            out.writeBytes(write.bytes);
        }
    }
}
