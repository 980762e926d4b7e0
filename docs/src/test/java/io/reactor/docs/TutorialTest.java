package io.reactor.docs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.buffer.Buffer;
import io.reactor.channel.BlockingChannel;
import io.reactor.channel.Bootstrap;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelEvent;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.ServerBootstrap;
import io.reactor.channel.TypedHandler;
import io.reactor.channel.testing.EmbeddedChannel;
import io.reactor.codec.CodecException;
import io.reactor.codec.Decoder;
import io.reactor.codec.DecoderVerifier;
import io.reactor.codec.DelimitedFrames;
import io.reactor.codec.Encoder;
import io.reactor.codec.Strings;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

class TutorialTest extends Example {
    @Test
    void echoesBytes() throws Exception {
        // Shown in tutorial.md
        Channel listener = new ServerBootstrap(loops)
                .childPipeline(p -> p.addLast(ChannelHandler.onRead((ctx, bytes) -> ctx.write(bytes))))
                .bind(host, port)
                .await();
        // End shown
        assertEquals("no line end", exchange(portOf(listener), "no line end"));
    }

    @Test
    void shoutsLines() throws Exception {
        // Shown in tutorial.md
        Channel listener = new ServerBootstrap(loops)
                .childPipeline(p -> p.addLast(
                        DelimitedFrames.lines(),
                        Strings.frames(UTF_8),
                        ChannelHandler.onRead(String.class, (ctx, line) -> ctx.write(line.toUpperCase(Locale.ROOT)))))
                .bind(host, port)
                .await();
        // End shown
        assertEquals("ONE\nCAFÉ\n", exchange(portOf(listener), "one\r\ncafé\n"));
    }

    @Test
    void countsAcrossConnectionsAndDrains() throws Exception {
        // Shown in tutorial.md
        var totals = new ConcurrentHashMap<String, Long>();
        Channel listener = new ServerBootstrap(loops)
                .childOption(ChannelOption.READ_TIMEOUT, Duration.ofMinutes(5))
                .childPipeline(p -> p.addLast(new CountDecoder(), new CountEncoder(), new Counter(totals)))
                .bind(host, port)
                .await();
        // End shown
        aimAt(listener);

        // Shown in tutorial.md
        var bootstrap = new Bootstrap(loops).pipeline(p -> p.addLast(new CountDecoder(), new CountEncoder()));
        try (var connection = BlockingChannel.connect(bootstrap, host, port)) {
            connection.write(new Count("tea", 2));
            connection.write(new Count("tea", 3));
            assertEquals(new Count("tea", 2), connection.read(Count.class));
            assertEquals(new Count("tea", 5), connection.read(Count.class));
        }
        // End shown

        try (var idle = BlockingChannel.connect(bootstrap, host, port)) {
            idle.write(new Count("tea", 1));
            assertEquals(new Count("tea", 6), idle.read(Count.class));
            // Shown in tutorial.md
            listener.drain(Duration.ofSeconds(20)).await();
            // End shown
            assertNull(idle.read());
            assertFalse(listener.isOpen());
        }
    }

    @Test
    void theEncoderRefusesWhatTheDecoderWould() {
        try (var embedded = new EmbeddedChannel(new CountEncoder())) {
            embedded.writeOutbound(new Count("tea", 2));
            assertEquals(
                    "0003746561" + "0000000000000002",
                    HexFormat.of().formatHex(sent(embedded).getBytes(ISO_8859_1)));
            var write = embedded.channel().writeWithFuture(new Count("x".repeat(257), 1));
            embedded.runPendingTasks();
            assertInstanceOf(CodecException.class, write.cause());
        }
    }

    // Shown in tutorial.md
    @Test
    void decodesHoweverTheInputIsSplit() {
        byte[] input = HexFormat.of().parseHex("0003" + "746561" + "0000000000000002");
        var result = DecoderVerifier.verify(CountDecoder::new, input);
        assertEquals(List.of(new Count("tea", 2)), result.messages());
        assertNull(result.error());
    }

    @Test
    void refusesALongNameAtOnce() {
        var result = DecoderVerifier.verify(CountDecoder::new, HexFormat.of().parseHex("ffff"));
        assertEquals("A name of 65535 bytes is too long", result.error().getMessage());
    }
    // End shown

    // Shown in tutorial.md
    @Test
    void addsUpAndLeavesOnADrain() {
        try (var embedded = new EmbeddedChannel(new Counter(new ConcurrentHashMap<>()))) {
            embedded.writeInbound(new Count("tea", 2), new Count("tea", 3));
            assertEquals(new Count("tea", 2), embedded.readOutbound(Count.class));
            assertEquals(new Count("tea", 5), embedded.readOutbound(Count.class));

            embedded.channel().pipeline().fireUserEventTriggered(ChannelEvent.DRAIN);
            assertTrue(embedded.isOutputEnded());
        }
    }
    // End shown
}

// Shown in tutorial.md
record Count(String name, long value) {
    static final int MAX_NAME_BYTES = 256;

    static void checkNameLength(int bytes) throws CodecException {
        if (bytes > MAX_NAME_BYTES) {
            throw new CodecException("A name of " + bytes + " bytes is too long");
        }
    }
}
// End shown

// Shown in tutorial.md
final class CountDecoder extends Decoder {
    @Override
    protected Count decode(ChannelHandlerContext ctx, Buffer in) throws CodecException {
        if (in.readableBytes() < Short.BYTES) {
            return null;
        }
        int nameBytes = in.getUnsignedShort(in.readerIndex());
        Count.checkNameLength(nameBytes);
        if (in.readableBytes() < Short.BYTES + nameBytes + Long.BYTES) {
            return null;
        }
        in.skipBytes(Short.BYTES);
        return new Count(in.readString(nameBytes, UTF_8), in.readLong());
    }
}
// End shown

// Shown in tutorial.md
final class CountEncoder extends Encoder<Count> {
    CountEncoder() {
        super(Count.class);
    }

    @Override
    protected void encode(ChannelHandlerContext ctx, Count count, Buffer out) throws CodecException {
        byte[] name = count.name().getBytes(UTF_8);
        Count.checkNameLength(name.length);
        out.writeShort(name.length).writeBytes(name).writeLong(count.value());
    }
}
// End shown

// Shown in tutorial.md
final class Counter extends TypedHandler<Count> {
    private final ConcurrentHashMap<String, Long> totals;

    Counter(ConcurrentHashMap<String, Long> totals) {
        super(Count.class);
        this.totals = totals;
    }

    @Override
    protected void messageReceived(ChannelHandlerContext ctx, Count count) {
        ctx.write(new Count(count.name(), totals.merge(count.name(), count.value(), Long::sum)));
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
        if (event == ChannelEvent.DRAIN) {
            ctx.close();
        } else {
            ctx.fireUserEventTriggered(event);
        }
    }
}
// End shown
