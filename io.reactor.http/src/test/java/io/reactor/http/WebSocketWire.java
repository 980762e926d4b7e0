package io.reactor.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.channel.ChannelEvent;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.http.websocket.WebSocketException;
import io.reactor.http.websocket.WebSocketMessage;
import io.reactor.http.websocket.WebSocketOpen;
import io.reactor.http.websocket.WebSocketServerCodec;
import java.io.ByteArrayOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.Deflater;

/** The peer's side of a WebSocket, written plainly and apart from the codec. Bytes are Latin-1 strings. */
final class WebSocketWire {
    static final int TEXT = 0x81;
    static final int BINARY = 0x82;
    static final int CLOSE = 0x88;
    static final int PING = 0x89;
    static final int PONG = 0x8a;
    static final int FIRST_TEXT = 0x01;
    static final int MIDDLE = 0x00;
    static final int LAST = 0x80;
    static final int DEFLATED = 0x40;

    static final String KEY = "AAECAwQFBgcICQoLDA0ODw==";
    static final String OFFERS = "Sec-WebSocket-Extensions: ";
    static final String DEFLATE = OFFERS + "permessage-deflate\r\n";
    static final String SWITCHING = "HTTP/1.1 101 Switching Protocols\r\n";

    private static final byte[] MASK = {0x37, (byte) 0xfa, 0x21, 0x3d};

    private WebSocketWire() {}

    static String request(String headers) {
        return "GET /chat?room=1 HTTP/1.1\r\nHost: h\r\nUpgrade: WebSocket\r\nConnection: keep-alive, Upgrade\r\n"
                + "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: " + KEY + "\r\n" + headers + "\r\n";
    }

    static String responseTo(String request, String headers) throws NoSuchAlgorithmException {
        String key = request.replaceAll("(?s).*Sec-WebSocket-Key: ([^\r]*).*", "$1");
        byte[] hash = MessageDigest.getInstance("SHA-1")
                .digest((key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11").getBytes(UTF_8));
        return SWITCHING + "Sec-WebSocket-Accept: " + Base64.getEncoder().encodeToString(hash)
                + "\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n" + headers + "\r\n";
    }

    static ChannelHandler echo() {
        return ChannelHandler.onRead(WebSocketMessage.class, ChannelHandlerContext::write);
    }

    /** Returns a handler that gives each WebSocket event to the consumer. */
    static ChannelHandler onEvent(Consumer<Object> consumer) {
        return new ChannelHandler() {
            @Override
            public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
                if (!(event instanceof ChannelEvent)) {
                    consumer.accept(event);
                }
            }
        };
    }

    /** Returns a server's connection just after its handshake. Later events go to the list. */
    static Connection openServer(
            WebSocketServerCodec.Builder codec, String headers, List<Object> events, ChannelHandler... later) {
        var connection = new Connection(codec.build(), onEvent(events::add));
        connection.channel.pipeline().addLast(later);
        connection.peerSends(request(headers));
        assertTrue(connection.sent().startsWith(SWITCHING));
        assertInstanceOf(WebSocketOpen.class, events.removeFirst());
        return connection;
    }

    /** Checks that the peer got this code and nothing else, that handlers got the error, and that the channel closed. */
    static void assertFailed(Connection server, int code) {
        assertEquals(1, server.errors.size(), server.errors::toString);
        var error = assertInstanceOf(WebSocketException.class, server.errors.removeFirst());
        assertEquals(code, error.code());
        assertEquals(plain(CLOSE, closing(code, error.getMessage())), server.sent());
        assertEquals("", server.delivered());
        assertFalse(server.channel.isOpen());
    }

    static String plain(int flags, String payload) {
        return header(flags, 0, payload.length()) + payload;
    }

    static String masked(int flags, String payload) {
        String key = new String(MASK, ISO_8859_1);
        return header(flags, 0x80, payload.length()) + key + xor(payload, key);
    }

    /** Returns a client's frame of under 126 bytes as a server would have sent it. */
    static String unmasked(String frame) {
        assertEquals(0x80 | (frame.length() - 6), frame.charAt(1));
        return plain(frame.charAt(0), xor(frame.substring(6), frame.substring(2, 6)));
    }

    static String closing(int code, String reason) {
        return "" + (char) (code >> 8) + (char) (code & 0xff) + reason;
    }

    static String hex(String digits) {
        return new String(HexFormat.of().parseHex(digits), ISO_8859_1);
    }

    static String utf8(String text) {
        return new String(text.getBytes(UTF_8), ISO_8859_1);
    }

    /** Returns the payloads of these messages, compressed one after another. */
    static List<String> deflated(String... messages) {
        var payloads = new ArrayList<String>();
        try (var zlib = new Deflater(Deflater.DEFAULT_COMPRESSION, true)) {
            var room = new byte[1 << 16];
            for (String message : messages) {
                var out = new ByteArrayOutputStream();
                zlib.setInput(message.getBytes(ISO_8859_1));
                for (int length = room.length; length == room.length; ) {
                    length = zlib.deflate(room, 0, room.length, Deflater.SYNC_FLUSH);
                    out.write(room, 0, length);
                }
                payloads.add(out.toString(ISO_8859_1).substring(0, out.size() - 4));
            }
        }
        return payloads;
    }

    private static String xor(String payload, String key) {
        var out = new StringBuilder();
        for (int i = 0; i < payload.length(); i++) {
            out.append((char) (payload.charAt(i) ^ key.charAt(i % 4)));
        }
        return out.toString();
    }

    private static String header(int flags, int maskBit, int length) {
        if (length < 126) {
            return hex("%02x%02x".formatted(flags, maskBit | length));
        }
        return length < 1 << 16
                ? hex("%02x%02x%04x".formatted(flags, maskBit | 126, length))
                : hex("%02x%02x%016x".formatted(flags, maskBit | 127, length));
    }
}
