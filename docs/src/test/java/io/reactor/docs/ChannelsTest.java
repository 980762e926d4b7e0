package io.reactor.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.reactor.buffer.Buffer;
import io.reactor.channel.BlockingChannel;
import io.reactor.channel.Bootstrap;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelEvent;
import io.reactor.channel.ChannelGroup;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.ChannelPool;
import io.reactor.channel.Datagram;
import io.reactor.channel.DatagramBootstrap;
import io.reactor.channel.DatagramChannel;
import io.reactor.channel.EventLoopGroup;
import io.reactor.channel.LocalAddress;
import io.reactor.channel.ReadPause;
import io.reactor.channel.ServerBootstrap;
import io.reactor.channel.Transfer;
import io.reactor.channel.Transport;
import io.reactor.channel.testing.EmbeddedChannel;
import io.reactor.codec.DelimitedFrames;
import io.reactor.codec.LengthFrames;
import io.reactor.codec.Strings;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChannelsTest extends Example {
    @Test
    void aServerAndAClient() throws Exception {
        ChannelHandler handler = ChannelHandler.onRead(Buffer.class, (ctx, frame) -> {
            show(frame.toString(UTF_8));
            if (ctx.channel().parent() != null) {
                ctx.write(frame);
            }
        });
        // Shown in channels.md
        Channel listener = new ServerBootstrap(loops) // or (acceptors, workers)
                .childPipeline(p -> p.addLast(LengthFrames.int32(), handler))
                .bind(host, port)
                .await();

        Channel client = new Bootstrap(loops)
                .option(ChannelOption.CONNECT_TIMEOUT, Duration.ofSeconds(15))
                .pipeline(p -> p.addLast(LengthFrames.int32(), handler))
                .connect(listener.localAddress())
                .await();
        // End shown
        client.write(client.allocator().copyOf("there and back", UTF_8));
        assertShown("there and back");
        assertShown("there and back");
    }

    @Test
    void aHeartbeat() {
        // Shown in connections.md
        ChannelHandler heartbeat = new ChannelHandler() {
            @Override
            public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
                if (event == ChannelEvent.WRITE_IDLE) {
                    ctx.write("ping");
                } else {
                    ctx.fireUserEventTriggered(event);
                }
            }
        };
        // End shown

        // Shown in channels.md
        try (var embedded = new EmbeddedChannel(heartbeat)) {
            embedded.channel().setOption(ChannelOption.WRITE_IDLE_TIME, Duration.ofSeconds(30));
            embedded.advanceTime(Duration.ofSeconds(31));
            assertEquals("ping", embedded.readOutbound(String.class));
        }
        // End shown
    }

    @Test
    void aRelay() throws Exception {
        int originPort = serve(p -> p.addLast(echo()));
        // Shown in connections.md
        ServerBootstrap proxy = new ServerBootstrap(loops).childPipeline(p -> {
            Channel client = p.channel();
            ReadPause untilLinked = client.pauseReads();
            new Bootstrap(client.eventLoop())
                    .pipeline(origin -> {
                        client.link(origin.channel());
                        untilLinked.resume();
                    })
                    .connect(host, originPort);
        });
        // End shown
        assertEquals("relayed", exchange(portOf(proxy.bind(host, 0).await()), "relayed"));
    }

    @Test
    void aPoolLogsInOnce() throws Exception {
        port = serve(p -> p.addLast(
                DelimitedFrames.lines(), Strings.frames(UTF_8), ChannelHandler.onRead((_, line) -> show(line))));
        var bootstrap = new Bootstrap(loops).pipeline(p -> p.addLast(DelimitedFrames.lines(), Strings.frames(UTF_8)));
        // Shown in connections.md
        ChannelPool pool = ChannelPool.builder(bootstrap, host, port)
                .maxConnections(16)
                .setUp(channel -> channel.writeWithFuture("LOGIN guest"))
                .build();

        try (ChannelPool.Lease lease = pool.acquire().await()) {
            lease.channel().writeWithFuture("PUBLISH news").await();
        }
        // End shown
        assertShown("LOGIN guest");
        assertShown("PUBLISH news");
        assertEquals(1, pool.stats().connects());
        pool.close();
    }

    @Test
    void aRoom() throws Exception {
        // Shown in connections.md
        var room = new ChannelGroup();
        ServerBootstrap chat = new ServerBootstrap(loops).childPipeline(p -> {
            room.add(p.channel()); // it leaves when it closes
            p.addLast(DelimitedFrames.lines(), ChannelHandler.onRead((_, line) -> room.broadcast(line)));
        });
        // End shown
        aimAt(chat.bind(host, 0).await());
        var members = new Bootstrap(loops).pipeline(p -> p.addLast(DelimitedFrames.lines(), Strings.frames(UTF_8)));
        try (var member = BlockingChannel.connect(members, host, port)) {
            member.write("anyone?");
            assertEquals("anyone?", member.read());
            assertEquals("me\n", exchange(port, "me\n"));
            assertEquals("me", member.read());
        }
    }

    @Test
    void datagramsComeBack() throws Exception {
        // Shown in udp.md
        DatagramChannel server = new DatagramBootstrap(loops)
                .pipeline(p -> p.addLast(ChannelHandler.onRead(Datagram.class, (ctx, datagram) -> ctx.write(datagram))))
                .bind(host, port)
                .await();
        // End shown
        aimAt(server);
        // Shown in udp.md
        DatagramChannel client = new DatagramBootstrap(loops)
                .pipeline(p -> p.addLast(ChannelHandler.onRead(
                        Datagram.class, (_, reply) -> show(reply.content().toString(UTF_8)))))
                .connect(host, port)
                .await();
        client.write(client.allocator().copyOf("ping", UTF_8));
        // End shown
        assertShown("ping");
    }

    @Test
    void transfersKeepTheirOrder(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("digits"), "0123456789");
        InputStream stream = new ByteArrayInputStream("end".getBytes(UTF_8));
        port = serve(p -> p.addLast(ChannelHandler.onRead((ctx, _) -> {
            // Shown in transfers.md
            ctx.write(Transfer.of(file)); // all of it, at its present size
            ctx.write(Transfer.of(file, 2, 3)); // three bytes from offset 2
            ctx.write(Transfer.of(stream).onProgress(sentBytes -> show(sentBytes)));
            ctx.close(); // waits for all three
            // End shown
        })));
        assertEquals("0123456789" + "234" + "end", exchange(port, "?"));
        assertShown("3");
    }

    @Test
    void objectsCrossAPipe() throws Exception {
        // Shown in transfers.md
        record Order(int count, int priceEach) {}

        var address = LocalAddress.of("orders");
        new ServerBootstrap(loops)
                .childPipeline(p -> p.addLast(ChannelHandler.onRead(
                        Order.class, (ctx, order) -> ctx.write(order.count() * order.priceEach()))))
                .bind(address)
                .await();

        Channel client = new Bootstrap(loops)
                .pipeline(p -> p.addLast(ChannelHandler.onRead((_, total) -> show(total))))
                .connect(address)
                .await();
        client.write(new Order(2, 350));
        // End shown
        assertShown("700");
    }

    @Test
    void aTransportByName() {
        // Shown in transports.md
        try (var portable = EventLoopGroup.builder().transport(Transport.NIO).build()) {
            assertEquals(Transport.NIO, portable.transport());
        }
        // End shown
    }
}
