package io.reactor.http.internal.http2;

import static io.reactor.http.internal.http2.Frames.*;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.Future;
import io.reactor.base.ReferenceCounted;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ChannelPipeline;
import io.reactor.channel.testing.EmbeddedChannel;
import io.reactor.http.HttpClientCodec;
import io.reactor.http.HttpHeaders;
import io.reactor.http.HttpMessage;
import io.reactor.http.HttpServerCodec;
import io.reactor.http.internal.Http2Error;
import io.reactor.http.internal.hpack.HpackDecoder;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The other end of a codec on an embedded channel. It sends any frames, and describes those that it gets. */
final class Http2Peer implements AutoCloseable {
    static final String GET = ":method=GET :scheme=http :authority=h :path=/";
    static final String POST = ":method=POST :scheme=http :authority=h :path=/";

    final EmbeddedChannel embedded = new EmbeddedChannel();
    final Channel connection = embedded.channel();
    /** The application's end of each stream, in the order in which they opened. */
    final List<Application> streams = new ArrayList<>();

    private final List<Throwable> errors = new ArrayList<>();
    private final HpackDecoder hpack = new HpackDecoder();
    private final ByteArrayOutputStream block = new ByteArrayOutputStream();

    static Http2Peer ofServer(HttpServerCodec.Builder codec, int... settings) {
        var peer = new Http2Peer();
        peer.add(codec.build(peer::addApplication));
        peer.send(PREFACE);
        peer.settings(settings);
        peer.frames();
        return peer;
    }

    static Http2Peer ofStreamingServer(int... settings) {
        return ofServer(HttpServerCodec.builder().streamIf(_ -> true), settings);
    }

    static Http2Peer ofClient(HttpClientCodec.Builder codec, int... settings) {
        var peer = new Http2Peer();
        peer.add(codec.http2PriorKnowledge(true).decompression(false).buildMultiplexed());
        peer.settings(settings);
        peer.frames();
        return peer;
    }

    static byte[] ints(int... values) {
        ByteBuffer bytes = ByteBuffer.allocate(values.length * Integer.BYTES);
        bytes.asIntBuffer().put(values);
        return bytes.array();
    }

    /** Encodes fields such as "a=b c=d" as short literals that leave the dynamic table alone. */
    static byte[] literals(String fields) {
        var out = new ByteArrayOutputStream();
        for (String field : fields.split(" ", -1)) {
            out.write(0);
            for (String part : field.split("=", 2)) {
                out.write(part.length());
                out.writeBytes(part.getBytes(ISO_8859_1));
            }
        }
        return out.toByteArray();
    }

    static byte[] join(byte[]... parts) {
        var out = new ByteArrayOutputStream();
        Arrays.stream(parts).forEach(out::writeBytes);
        return out.toByteArray();
    }

    static byte[] frameOf(int type, int flags, int id, byte[] payload) {
        return ByteBuffer.allocate(HEADER_BYTES + payload.length)
                .putInt(payload.length << 8 | type)
                .put((byte) flags)
                .putInt(id)
                .put(payload)
                .array();
    }

    void add(ChannelHandler codec) {
        connection.pipeline().addLast(codec, new ChannelHandler() {
            @Override
            public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
                errors.add(cause);
            }
        });
    }

    void addApplication(ChannelPipeline pipeline) {
        streams.add(new Application(pipeline.channel()));
        pipeline.addLast(streams.getLast());
    }

    /** Asks a client for a stream, and writes the messages when it has one. */
    Future<Channel> request(Object... messages) {
        Future<Channel> opening = HttpClientCodec.openStream(connection, this::addApplication);
        opening.addListener(_ -> {
            if (opening.isSuccess()) {
                Arrays.stream(messages).forEach(opening.resultNow()::write);
            }
        });
        embedded.runPendingTasks();
        return opening;
    }

    Buffer bytes(int count) {
        return embedded.allocator().copyOf(new byte[count]);
    }

    void send(byte[] bytes) {
        embedded.writeInbound(embedded.allocator().copyOf(bytes));
    }

    void frame(int type, int flags, int id, byte[] payload) {
        send(frameOf(type, flags, id, payload));
    }

    void settings(int... pairs) {
        ByteBuffer payload = ByteBuffer.allocate(pairs.length / 2 * SETTING_BYTES);
        for (int i = 0; i < pairs.length; i += 2) {
            payload.putShort((short) pairs[i]).putInt(pairs[i + 1]);
        }
        frame(SETTINGS, 0, 0, payload.array());
    }

    void headers(int id, String fields, boolean endsStream) {
        frame(HEADERS, END_HEADERS | (endsStream ? END_STREAM : 0), id, literals(fields));
    }

    void data(int id, int count, boolean endsStream) {
        int left = count;
        for (; left > MAX_PAYLOAD_BYTES; left -= MAX_PAYLOAD_BYTES) {
            frame(DATA, 0, id, new byte[MAX_PAYLOAD_BYTES]);
        }
        frame(DATA, endsStream ? END_STREAM : 0, id, new byte[left]);
    }

    void reset(int id, int code) {
        frame(RST_STREAM, 0, id, ints(code));
    }

    void grant(int id, int count) {
        frame(WINDOW_UPDATE, 0, id, ints(count));
    }

    void pass(long seconds) {
        embedded.advanceTime(Duration.ofSeconds(seconds));
    }

    /** Takes the frames that have come. */
    List<String> frames() {
        var out = new ByteArrayOutputStream();
        for (Buffer next; (next = embedded.readOutbound(Buffer.class)) != null; next.release()) {
            out.writeBytes(next.toByteArray());
        }
        ByteBuffer in = ByteBuffer.wrap(out.toByteArray());
        in.position(out.toString(ISO_8859_1).startsWith("PRI") ? PREFACE.length : 0);
        var frames = new ArrayList<String>();
        while (in.hasRemaining()) {
            int lengthAndType = in.getInt();
            int flags = in.get();
            int id = in.getInt();
            var payload = new byte[lengthAndType >>> 8];
            in.get(payload);
            frames.add(describe(lengthAndType & 0xff, flags, id, payload));
        }
        return frames;
    }

    void expect(String... frames) {
        assertEquals(List.of(frames), frames());
    }

    Throwable takeError() {
        return errors.removeFirst();
    }

    /** Checks that the connection has failed, and that the peer was told so last. */
    void expectFailure(String code, String reasonPart) {
        String last = frames().getLast();
        assertTrue(last.matches("GOAWAY \\d+ " + code), last);
        assertFalse(connection.isOpen());
        String reason = takeError().getMessage();
        assertTrue(reason.contains(reasonPart), reason);
    }

    @Override
    public void close() {
        List<Throwable> unexpected = List.copyOf(errors);
        embedded.close();
        assertEquals(List.of(), unexpected);
        streams.forEach(stream -> assertTrue(stream.channel.closeFuture().isDone()));
    }

    private String describe(int type, int flags, int id, byte[] bytes) {
        ByteBuffer payload = ByteBuffer.wrap(bytes);
        String end = (flags & END_STREAM) != 0 ? " END" : "";
        return switch (type) {
            case DATA -> "DATA " + id + " " + payload.remaining() + end;
            case HEADERS, CONTINUATION -> "HEADERS " + id + describeBlock(bytes, (flags & END_HEADERS) != 0) + end;
            case RST_STREAM -> "RST " + id + " " + Http2Error.nameOf(payload.getInt());
            case SETTINGS -> flags == ACK ? "SETTINGS ACK" : "SETTINGS";
            case PING -> (flags == ACK ? "PING ACK " : "PING ") + payload.getLong();
            case GOAWAY -> "GOAWAY " + payload.getInt() + " " + Http2Error.nameOf(payload.getInt());
            case WINDOW_UPDATE -> "WINDOW " + id + " " + payload.getInt();
            default -> throw new AssertionError("A frame of type " + type);
        };
    }

    private String describeBlock(byte[] fragment, boolean isLast) {
        block.writeBytes(fragment);
        if (!isLast) {
            return " ...";
        }
        var text = new StringBuilder();
        try {
            hpack.decode(block.toByteArray(), block.size(), field -> {
                String name = new String(field.line, 0, field.nameLength, ISO_8859_1);
                if (!name.equals("date") && !name.equals("content-length")) {
                    text.append(' ').append(name).append('=').append(field.value());
                }
            });
        } catch (Http2Error e) {
            throw new AssertionError(e);
        }
        block.reset();
        return text.toString();
    }

    /** Notes what a stream's handlers get, and does nothing by itself. */
    final class Application extends ChannelHandler {
        final Channel channel;
        final List<String> events = new ArrayList<>();
        HttpHeaders headers;
        long bodyBytes;
        Throwable error;

        Application(Channel channel) {
            this.channel = channel;
        }

        void writeAll(Object... messages) {
            Arrays.stream(messages).forEach(channel::write);
            embedded.runPendingTasks();
        }

        @Override
        public void channelRead(ChannelHandlerContext ctx, Object message) {
            if (message instanceof Buffer piece) {
                bodyBytes += piece.readableBytes();
            } else if (message instanceof HttpMessage head) {
                headers = head.headers();
                bodyBytes += head.isStreamed() ? 0 : head.bodyLength();
                events.add(head + (head.isStreamed() ? " ..." : ""));
            } else {
                events.add(message.toString());
            }
            ReferenceCounted.releaseIfCounted(message);
        }

        @Override
        public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
            events.add(event.toString());
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
            error = cause;
        }
    }
}
