package io.reactor.parsers;

import static io.reactor.parsers.Bytes.ascii;
import static io.reactor.parsers.Bytes.concat;
import static io.reactor.parsers.Bytes.repeated;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.reactor.buffer.Buffer;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.testing.EmbeddedChannel;
import io.reactor.http.HttpException;
import io.reactor.http.websocket.WebSocketClientCodec;
import io.reactor.http.websocket.WebSocketClose;
import io.reactor.http.websocket.WebSocketCodecBuilder;
import io.reactor.http.websocket.WebSocketException;
import io.reactor.http.websocket.WebSocketMessage;
import io.reactor.http.websocket.WebSocketPing;
import io.reactor.http.websocket.WebSocketServerCodec;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** Input is the end of the peer's handshake, from where the key no longer matters, and then its frames. */
abstract class WebSocketContract extends HttpContract {
    private static final String UPGRADE = "Upgrade: websocket\r\nConnection: Upgrade\r\n";
    private static final String DEFLATE = "Sec-WebSocket-Extensions: permessage-deflate";
    private static final String REQUEST =
            "GET / HTTP/1.1\r\nHost: a\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n";

    private final boolean isServer;

    /** A text, a binary message or a ping, whose fragments follow. */
    private record Message(String kind, List<String> fragments) {
        Stream<Object> writes() {
            return IntStream.range(0, fragments.size()).mapToObj(i -> switch (kind) {
                case "ping" -> new WebSocketPing(ByteBuffer.wrap(ascii(fragments.get(i))));
                case "text" -> WebSocketMessage.text(fragments.get(i)).fragment(i == 0, i == fragments.size() - 1);
                default -> WebSocketMessage.binary(ascii(fragments.get(i))).fragment(i == 0, i == fragments.size() - 1);
            });
        }
    }

    WebSocketContract(boolean isServer) {
        this.isServer = isServer;
    }

    @Override
    protected final Arbitrary<Sample<Mode>> samples() {
        Arbitrary<Message> messages = Arbitraries.oneOf(
                messagesOf("text", Bytes.unicode()),
                messagesOf("binary", Bytes.upTo(300)),
                messagesOf("binary", Bytes.upTo(70_000)),
                messagesOf("ping", Bytes.upTo(125)));
        Arbitrary<String> terms = Arbitraries.of(
                "",
                DEFLATE + "\r\n",
                DEFLATE
                        + "; client_no_context_takeover; server_no_context_takeover; server_max_window_bits=\"15\"\r\n");
        return Combinators.combine(Mode.roomy(), terms, messages.list().ofMaxSize(4), Arbitraries.of(1000, 1011, 4999))
                .as(this::sample);
    }

    @Override
    protected final Outcome parse(Mode mode, Feed feed) {
        var transcript = new Transcript(error -> error instanceof HttpException
                || (error instanceof WebSocketException broken
                        && Set.of(1002, 1007, 1009).contains(broken.code())));
        var gathered = new StringBuilder();
        ChannelHandler noter = ChannelHandler.onRead(WebSocketMessage.class, (_, message) -> {
            gathered.append(
                    message.isText() ? message.text() : message.content().toString(ISO_8859_1));
            if (message.isLast()) {
                transcript.messages.add((message.isText() ? "text " : "binary ") + gathered);
                gathered.setLength(0);
            }
        });
        ChannelHandler closeNoter = new ChannelHandler() {
            @Override
            public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
                if (event instanceof WebSocketClose close) {
                    // After an error the reason is ours, and names whichever fault was met first.
                    transcript.messages.add(close.code() == 1006 ? "no close frame" : close.toString());
                }
            }
        };
        return transcript.run(
                embedded -> {
                    beginHandshake(embedded, isServer);
                    feed.sendTo(embedded);
                },
                codec(mode, isServer),
                noter,
                closeNoter);
    }

    @Override
    protected final List<Shape<Mode>> shapes() {
        String open = UPGRADE + "\r\n";
        return List.of(
                written("a long text", Mode.WHOLE, "", size -> new Message("text", List.of("\u20ac".repeat(size / 3)))),
                written(
                        "a long text in pieces",
                        Mode.STREAMED,
                        "",
                        size -> new Message("text", List.of("\u20ac".repeat(size / 12)))),
                written(
                        "compressed",
                        Mode.WHOLE,
                        DEFLATE + "\r\n",
                        size -> new Message("binary", List.of(Bytes.noise(size / 4)))),
                shape("many final blocks", Mode.WHOLE, size -> UPGRADE + DEFLATE + "\r\n\r\n" + finalBlocks(size / 8)),
                shape(
                        "many fragments",
                        Mode.WHOLE,
                        size -> open + frame(2) + repeated(frame(0), size / 2) + frame(0x80)),
                shape("many messages", Mode.WHOLE, size -> open + repeated(frame(0x82), size / 2)),
                shape("many pings", Mode.WHOLE, size -> open + repeated(frame(0x89), size / 2)),
                shape("a long upgrade", Mode.WHOLE, size -> "Connection: " + repeated("a,", size / 8) + "\r\n" + open));
    }

    private Shape<Mode> written(String name, Mode mode, String terms, IntFunction<Message> ofSize) {
        return new Shape<>(
                name,
                mode,
                size -> sample(mode, terms, List.of(ofSize.apply(size)), 1000).wire());
    }

    /** Returns a frame of one letter, under a mask of zeros if it needs one. */
    private String frame(int firstByte) {
        return (char) firstByte + (isServer ? "\u0081\0\0\0\0a" : "\1a");
    }

    /** Returns a compressed message of so many deflate streams, all empty. */
    private String finalBlocks(int count) {
        int length = 2 * count;
        return "\u00c2" + (isServer ? "\u00fe" : "~") + (char) (length >> Byte.SIZE) + (char) (length & 0xff)
                + (isServer ? "\0\0\0\0" : "") + "\3\0".repeat(count);
    }

    private Sample<Mode> sample(Mode mode, String terms, List<Message> messages, int closeCode) {
        String rest = UPGRADE + terms + "Origin: http://a\r\nSec-WebSocket-Protocol: chat\r\n\r\n";
        var close = new WebSocketClose(closeCode, "\u00e9nd");
        var expected = new ArrayList<String>();
        try (var writer = new EmbeddedChannel(codec(Mode.WHOLE, !isServer))) {
            beginHandshake(writer, !isServer);
            writer.writeInbound(Buffer.wrap(ascii(rest)));
            byte[] _ = Bytes.sentBy(writer);
            for (Message message : messages) {
                message.writes().forEach(writer::writeOutbound);
                if (!message.kind.equals("ping")) {
                    expected.add(message.kind + " " + String.join("", message.fragments));
                }
            }
            writer.writeOutbound(close);
            expected.add(close.toString());
            return new Sample<>(mode, concat(ascii(rest), Bytes.sentBy(writer)), expected);
        }
    }

    private static Arbitrary<Message> messagesOf(String kind, Arbitrary<String> fragments) {
        return fragments.list().ofMinSize(1).ofMaxSize(3).map(list -> new Message(kind, list));
    }

    private static ChannelHandler codec(Mode mode, boolean ofServer) {
        WebSocketCodecBuilder<?> codec = ofServer
                ? WebSocketServerCodec.builder()
                : WebSocketClientCodec.builder("/").header("Host", "a");
        return codec.compression(true)
                .subprotocols("chat")
                .fragments(mode == Mode.STREAMED)
                .maxMessageBytes(mode.limit(50))
                .build();
    }

    private static void beginHandshake(EmbeddedChannel embedded, boolean ofServer) {
        String start = ofServer
                ? REQUEST
                : "HTTP/1.1 101 \r\nSec-WebSocket-Accept: " + acceptFor(Bytes.text(Bytes.sentBy(embedded))) + "\r\n";
        embedded.writeInbound(Buffer.wrap(ascii(start)));
    }

    private static String acceptFor(String request) {
        String key =
                request.split("Sec-WebSocket-Key: ", 2)[1].lines().findFirst().orElseThrow();
        try {
            byte[] hash =
                    MessageDigest.getInstance("SHA-1").digest(ascii(key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"));
            return Base64.getEncoder().encodeToString(hash);
        } catch (GeneralSecurityException e) {
            throw new AssertionError(e);
        }
    }
}
