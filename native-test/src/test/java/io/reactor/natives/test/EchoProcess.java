package io.reactor.natives.test;

import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.EventLoopGroup;
import io.reactor.channel.ServerBootstrap;
import io.reactor.channel.Transport;
import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** An application for tests that need a JVM of their own. */
public final class EchoProcess {
    private EchoProcess() {}

    /** Serves on the named transport until its input ends, or with a second argument just starts, runs a timer and stops. */
    public static void main(String[] arguments) throws Exception {
        var settings = EventLoopGroup.builder()
                .threads(Integer.getInteger("loops", 1))
                .transport(Transport.valueOf(arguments[0]));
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
            } else {
                loops.schedule(() -> {}, 20, TimeUnit.MILLISECONDS).await();
            }
        } catch (UnsupportedOperationException e) {
            System.out.println("refused: " + e.getMessage());
            System.out.println("left over: " + kernelObjects());
        }
    }

    /** Returns the rings, pollers and wake-up descriptors that are open or mapped, where the system tells. */
    private static List<String> kernelObjects() throws IOException {
        var found = new ArrayList<String>();
        if (Files.exists(Path.of("/proc/self"))) {
            found.addAll(Files.readAllLines(Path.of("/proc/self/maps")));
            for (File link : new File("/proc/self/fd").listFiles(File::exists)) {
                found.add(Files.readSymbolicLink(link.toPath()).toString());
            }
        }
        found.removeIf(name -> !name.contains("anon_inode"));
        return found;
    }

    private static final class PrintErrors extends ChannelHandler {
        @Override
        public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
            System.out.println(cause);
        }
    }
}
