package io.reactor.benchmarks.netty;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.socket.DatagramPacket;
import io.netty.channel.unix.SegmentedDatagramPacket;
import io.reactor.benchmarks.shared.Work;

/** Netty's handlers for the UDP rows. */
final class NettyDatagrams {
    private NettyDatagrams() {}

    /** Writes a packet for each copy, all on the request's own memory. On epoll, one sendmmsg takes them all. */
    static final class Copies extends NettyPipeline.Reply {
        private final int copies;

        Copies(int copies) {
            this.copies = copies;
        }

        @Override
        public void channelRead(ChannelHandlerContext ctx, Object message) {
            var request = (DatagramPacket) message;
            for (int i = 1; i < copies; i++) {
                ctx.write(
                        new DatagramPacket(request.content().retainedDuplicate(), request.sender()), ctx.voidPromise());
            }
            ctx.write(new DatagramPacket(request.content(), request.sender()), ctx.voidPromise());
        }
    }

    /** Joins a burst in one buffer, and has the kernel cut it up. */
    static final class Segmented extends NettyPipeline.Reply {
        @Override
        public void channelRead(ChannelHandlerContext ctx, Object message) {
            var request = (DatagramPacket) message;
            ByteBuf content = request.content();
            int size = content.readableBytes();
            ByteBuf joined = ctx.alloc().directBuffer(Work.BURST * size);
            for (int i = 0; i < Work.BURST; i++) {
                joined.writeBytes(content, content.readerIndex(), size);
            }
            ctx.write(new SegmentedDatagramPacket(joined, size, request.sender()), ctx.voidPromise());
            request.release();
        }
    }
}
