package com.example.web;

import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelPipeline;
import io.reactor.channel.EventLoopGroup;
import io.reactor.channel.ServerBootstrap;
import io.reactor.http.HttpRequest;
import io.reactor.http.HttpResponse;
import io.reactor.http.HttpServerCodec;
import io.reactor.tls.TlsContext;
import io.reactor.tls.TlsIdentity;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Greets over HTTP and, given a PKCS#12 file whose password is in KEY_PASSWORD, over TLS. It binds loopback only. */
public final class Web {
    private static final ChannelHandler GREETER = ChannelHandler.onRead(
            HttpRequest.class, (ctx, request) -> ctx.write(HttpResponse.text(200, "Hello from " + request.path())));

    private Web() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        if (arguments.length != 1 && arguments.length != 3) {
            System.err.println("Usage: web PORT [TLS_PORT KEY_FILE]");
            System.exit(2);
        }
        TlsContext tls = arguments.length == 3 ? tlsWith(Path.of(arguments[2])) : null;
        // Its threads keep the JVM alive.
        var loops = EventLoopGroup.create();
        try {
            int port = listen(loops, arguments[0], pipeline -> pipeline.addLast(http()));
            System.out.println("http on port " + port + " using " + loops.transport());
            if (tls != null) {
                port = listen(loops, arguments[1], pipeline -> pipeline.addLast(tls.newHandler(), http()));
                System.out.println("https on port " + port + " using " + tls.engine());
            }
        } catch (RuntimeException e) {
            loops.close();
            throw e;
        }
    }

    private static TlsContext tlsWith(Path keyFile) throws IOException {
        char[] password = System.getenv().getOrDefault("KEY_PASSWORD", "").toCharArray();
        return TlsContext.forServer(TlsIdentity.fromPkcs12(keyFile, password))
                .applicationProtocols("h2", "http/1.1")
                .build();
    }

    private static ChannelHandler http() {
        return HttpServerCodec.create(exchange -> exchange.addLast(GREETER));
    }

    private static int listen(EventLoopGroup loops, String port, Consumer<ChannelPipeline> handlers)
            throws InterruptedException {
        Channel listener = new ServerBootstrap(loops)
                .childPipeline(handlers)
                .bind("127.0.0.1", Integer.parseInt(port))
                .await();
        return ((InetSocketAddress) listener.localAddress()).getPort();
    }
}
