package io.reactor.benchmarks.load;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.benchmarks.netty.NettyTls;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.EventLoopGroup;
import io.reactor.channel.ServerBootstrap;
import io.reactor.tls.TlsContext;
import io.reactor.tls.TlsIdentity;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The TLS loads count only the work that their rows name. */
@EnabledOnOs(OS.LINUX)
class TlsLoadTest {
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    @Test
    void everyLoadGetsItsReplies() throws Exception {
        for (Load load : List.of(
                new EchoLoad(1, 1, 16 << 10, false), new HandshakeLoad(1, 64, false), new HandshakeLoad(1, 64, true))) {
            runTwice(load, true);
        }
    }

    @Test
    void aServerThatDoesNotResumeIsRefused() {
        var refusal = assertThrows(IOException.class, () -> runTwice(new HandshakeLoad(1, 64, true), false));
        assertTrue(refusal.getMessage().contains("wrong kind of handshake"), refusal::getMessage);
    }

    private static void runTwice(Load inner, boolean serverResumes) throws Exception {
        var load = new TlsLoad(inner, NettyTls.JDK);
        List<String> options = load.serverOptions();
        var settings = TlsContext.forServer(TlsIdentity.fromPem(Path.of(options.get(1)), Path.of(options.get(3))));
        TlsContext shared = settings.build();
        try (var loops = EventLoopGroup.create(1);
                var generator = new LoadGenerator(load)) {
            Channel listener = new ServerBootstrap(loops)
                    .childPipeline(pipeline -> pipeline.addLast(
                            (serverResumes ? shared : settings.build()).newHandler(),
                            ChannelHandler.onRead((ctx, bytes) -> ctx.write(bytes))))
                    .bind("127.0.0.1", 0)
                    .await();
            generator.connect(((InetSocketAddress) listener.localAddress()).getPort());
            for (int round = 0; round < 2; round++) {
                generator.run(Duration.ZERO);
                generator.drain(PATIENCE);
            }
        }
    }
}
