package io.reactor.natives.test;

import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.EventLoopGroup;
import io.reactor.channel.ServerBootstrap;
import io.reactor.channel.Transport;
import java.net.InetSocketAddress;

/** An application for tests that need a JVM of their own. */
public final class EchoProcess {
    private EchoProcess() {}

    /** Serves on the named transport until its input ends, or with a second argument just starts and stops. */
    public static void main(String[] arguments) throws Exception {
        var settings = EventLoopGroup.builder().threads(1).transport(Transport.valueOf(arguments[0]));
        try (var loops = settings.build()) {
            Channel listener = new ServerBootstrap(loops)
                    .pipeline(pipeline -> pipeline.addLast(new PrintErrors()))
                    .childPipeline(
                            pipeline -> pipeline.addLast(ChannelHandler.onRead((ctx, bytes) -> ctx.write(bytes))))
                    .bind("127.0.0.1", 0)
                    .await();
            System.out.println(((InetSocketAddress) listener.localAddress()).getPort());
            System.out.println("transport " + loops.transport() + " because " + loops.transportReason());
            if (arguments.length == 1) {
                System.in.transferTo(System.out);
            }
        } catch (UnsupportedOperationException e) {
            System.out.println("refused: " + e.getMessage());
        }
    }

    private static final class PrintErrors extends ChannelHandler {
        @Override
        public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
            System.out.println(cause);
        }
    }
}
