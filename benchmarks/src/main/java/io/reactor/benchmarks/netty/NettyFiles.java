package io.reactor.benchmarks.netty;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.DefaultFileRegion;
import io.netty.channel.SimpleChannelInboundHandler;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/** Netty's file server. It finds and opens each file on its loop, which is cheaper than our example's hand-off. */
final class NettyFiles extends SimpleChannelInboundHandler<ByteBuf> {
    private final Path root;

    NettyFiles(Path root) {
        this.root = root;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext ctx, ByteBuf line) throws IOException {
        Path path = root.resolve(line.toString(StandardCharsets.UTF_8)).toRealPath();
        if (!path.startsWith(root)) {
            throw new IOException(path + " is outside " + root);
        }
        FileChannel file = FileChannel.open(path); // The region closes it.
        long size = file.size();
        ctx.write(ByteBufUtil.writeAscii(ctx.alloc(), "OK " + size + "\n"), ctx.voidPromise());
        ctx.writeAndFlush(new DefaultFileRegion(file, 0, size), ctx.voidPromise());
    }
}
