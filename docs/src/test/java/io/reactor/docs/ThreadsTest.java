package io.reactor.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.channel.BlockingChannel;
import io.reactor.channel.Bootstrap;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ReadPause;
import io.reactor.channel.ServerBootstrap;
import io.reactor.channel.testing.EmbeddedChannel;
import io.reactor.codec.DelimitedFrames;
import io.reactor.codec.Strings;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ThreadsTest extends Example {
    // Shown in threads.md
    void produce(Channel channel, Iterator<?> source) {
        while (channel.isWritable() && source.hasNext()) {
            channel.write(source.next());
        }
        if (source.hasNext()) {
            channel.whenWritable().addListener(writable -> {
                if (writable.isSuccess()) {
                    produce(channel, source);
                }
            });
        }
    }
    // End shown

    @Test
    void aProducerWaitsForItsPeer() {
        List<String> pages =
                IntStream.range(0, 20).mapToObj(i -> i + " ".repeat(16 << 10)).toList();
        Iterator<String> source = pages.iterator();
        try (var embedded = new EmbeddedChannel()) {
            embedded.setOutboundCredit(0);
            produce(embedded.channel(), source);
            embedded.runPendingTasks();
            assertTrue(source.hasNext());
            embedded.setOutboundCredit(pages.size());
            pages.forEach(page -> assertEquals(page, embedded.readOutbound(String.class)));
        }
    }

    @Test
    void aPauseHoldsTheNextLine() {
        var slow = new CompletableFuture<String>();
        Function<String, CompletionStage<String>> lookUp =
                Map.of("a", slow, "b", CompletableFuture.completedStage("B"))::get;
        // Shown in threads.md
        ChannelHandler oneAtATime = ChannelHandler.onRead(String.class, (ctx, key) -> {
            ReadPause pause = ctx.pauseReads();
            lookUp.apply(key).whenComplete((value, failure) -> {
                ctx.write(failure == null ? value : "error");
                pause.resume();
            });
        });
        // End shown
        try (var embedded = new EmbeddedChannel(DelimitedFrames.lines(), Strings.frames(UTF_8), oneAtATime)) {
            embedded.writeInbound(embedded.allocator().copyOf("a\nb\n", UTF_8));
            assertEquals("", sent(embedded));
            slow.complete("A");
            assertEquals("A\nB\n", sent(embedded));
        }
    }

    @Test
    void aStageRunsOffTheLoop() throws Exception {
        // Shown in threads.md
        ExecutorService database = Executors.newFixedThreadPool(16);
        ServerBootstrap server = new ServerBootstrap(loops)
                .childPipeline(p -> p.addLast(
                        DelimitedFrames.lines(),
                        Strings.frames(UTF_8),
                        ChannelHandler.onExecutor(
                                database, ChannelHandler.onRead(String.class, (ctx, sql) -> ctx.write(query(sql))))));
        // End shown
        try (database;
                loops) {
            assertEquals(
                    "a ran on pool\nb ran on pool\n",
                    exchange(portOf(server.bind(host, 0).await()), "a\nb\n"));
        }
    }

    @Test
    void blockingStyle() throws Exception {
        // Shown in threads.md
        ChannelHandler greeter = BlockingChannel.serve(peer -> {
            peer.write("Your name?");
            String name = peer.read(String.class);
            if (name != null) {
                peer.write("Hello, " + name);
            }
        });
        Channel listener = new ServerBootstrap(loops)
                .childPipeline(p -> p.addLast(DelimitedFrames.lines(), Strings.frames(UTF_8), greeter))
                .bind(host, port)
                .await();

        var bootstrap = new Bootstrap(loops).pipeline(p -> p.addLast(DelimitedFrames.lines(), Strings.frames(UTF_8)));
        try (var server = BlockingChannel.connect(bootstrap, listener.localAddress())) {
            assertEquals("Your name?", server.read());
            server.write("Ada");
            assertEquals("Hello, Ada", server.read());
        }
        // End shown
    }

    private static String query(String sql) {
        return sql + " ran on " + Thread.currentThread().getName().replaceAll("-.*", "");
    }
}
