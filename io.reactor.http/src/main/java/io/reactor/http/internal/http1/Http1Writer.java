package io.reactor.http.internal.http1;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.reactor.base.Promise;
import io.reactor.base.internal.FastThreadLocal;
import io.reactor.base.internal.Ownership;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.Transfer;
import io.reactor.channel.spi.CodecContext;
import io.reactor.http.HttpEnd;
import io.reactor.http.HttpMessage;
import io.reactor.http.HttpRequest;
import io.reactor.http.HttpResponse;
import io.reactor.http.internal.Fields;
import io.reactor.http.internal.Keyword;
import io.reactor.http.internal.Messages;
import io.reactor.http.internal.Names;
import io.reactor.http.internal.Statuses;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes HTTP/1.1's heads and chunks. A head and a small body are put together in the loop's array, and then copied once
 * into the outbound queue.
 */
final class Http1Writer {
    private static final int MAX_COPIED_BODY_BYTES = 1024;
    private static final int LONG_OUTPUT_BYTES = 64 << 10;
    private static final FastThreadLocal<byte[]> SCRATCH = new FastThreadLocal<>(() -> new byte[4096]);
    private static final byte[] CHUNKED = ascii(Names.TRANSFER_ENCODING + ": chunked\r\n");
    private static final byte[] LAST_CHUNK = ascii("0\r\n");
    private static final byte[] AFTER_TARGET = ascii(" HTTP/1.1\r\n");
    private static final byte[] CRLF = ascii("\r\n");
    private static final byte[][] STATUS_LINES =
            IntStream.range(0, 600).mapToObj(Http1Writer::newStatusLine).toArray(byte[][]::new);

    private final CodecContext ctx;
    private final byte[] scratch = SCRATCH.get();
    private boolean chunked;
    private long bodyBytes;

    /** Call it on the loop. */
    Http1Writer(ChannelHandlerContext ctx) {
        this.ctx = (CodecContext) ctx;
    }

    /** Takes the head over. If it is streamed and has no length, its body goes in chunks where that is allowed. */
    void writeHead(HttpMessage head, boolean allowsChunks, @Nullable Promise<Channel> promise) {
        try (head) {
            Fields fields = Messages.fields(head);
            chunked = head.isStreamed() && allowsChunks && !fields.contains(Keyword.CONTENT_LENGTH);
            int bodyLength = head.isStreamed() ? 0 : head.bodyLength();
            if (bodyLength <= MAX_COPIED_BODY_BYTES) {
                writeLines(startLine(head), fields, bodyLength == 0 ? null : head, promise);
            } else {
                writeLines(startLine(head), fields, null, null);
                bodyBytes += bodyLength;
                ctx.write(head.body().share(), promise);
            }
        }
    }

    /** Takes over a piece or an end. */
    void writePart(Object part, @Nullable Promise<Channel> promise) {
        if (part instanceof HttpEnd end) {
            writeEnd(end, promise);
            return;
        }
        long length = part instanceof Transfer file ? file.length() : ((Buffer) part).readableBytes();
        bodyBytes += length;
        if (!chunked || length == 0) {
            ctx.write(part, promise);
            return;
        }
        try {
            byte[] size = ascii(Long.toHexString(length) + "\r\n");
            copyOut(size, size.length, null);
        } catch (RuntimeException e) {
            Ownership.discard(part);
            throw e;
        }
        ctx.write(part);
        copyOut(CRLF, CRLF.length, promise);
    }

    /** Returns whether so much was written, since this last returned true, that the peer may take a while to read it. */
    boolean takeLongOutput() {
        if (bodyBytes < LONG_OUTPUT_BYTES) {
            return false;
        }
        bodyBytes = 0;
        return true;
    }

    private void writeEnd(HttpEnd end, @Nullable Promise<Channel> promise) {
        if (chunked) {
            chunked = false;
            writeLines(LAST_CHUNK, (Fields) end.trailers(), null, promise);
        } else if (promise != null) {
            ctx.write(Messages.emptyBuffer(), promise);
        }
    }

    private void writeLines(
            byte[] firstLine, Fields fields, @Nullable HttpMessage withBody, @Nullable Promise<Channel> promise) {
        int start = fields.start();
        int fieldBytes = fields.sizeInBytes();
        int bodyLength = withBody == null ? 0 : withBody.bodyLength();
        int most = firstLine.length + fieldBytes + CHUNKED.length + CRLF.length + bodyLength;
        byte[] out = most <= scratch.length ? scratch : new byte[most];
        int at = append(firstLine, out, 0);
        System.arraycopy(fields.array(), start, out, at, fieldBytes);
        at += fieldBytes;
        if (chunked) {
            at = append(CHUNKED, out, at);
        }
        out[at++] = '\r';
        out[at++] = '\n';
        if (withBody != null) {
            copyBody(withBody, out, at);
        }
        copyOut(out, at + bodyLength, promise);
    }

    private void copyOut(byte[] bytes, int length, @Nullable Promise<Channel> promise) {
        ctx.commit(ctx.reserve(length).writeBytes(bytes, 0, length), promise);
    }

    private static void copyBody(HttpMessage message, byte[] out, int at) {
        byte[] array = Messages.array(message);
        if (array.length > 0) {
            append(array, out, at);
        } else {
            Buffer body = message.body();
            body.getBytes(body.readerIndex(), out, at, body.readableBytes());
        }
    }

    private static int append(byte[] bytes, byte[] out, int at) {
        System.arraycopy(bytes, 0, out, at, bytes.length);
        return at + bytes.length;
    }

    private static byte[] startLine(HttpMessage head) {
        if (head instanceof HttpRequest request) {
            return requestLine(request.method(), request.target());
        }
        int status = ((HttpResponse) head).status();
        return status < STATUS_LINES.length ? STATUS_LINES[status] : newStatusLine(status);
    }

    @SuppressWarnings("deprecation") // The characters are ASCII, so their low bytes are all there is.
    private static byte[] requestLine(String method, String target) {
        int targetStart = method.length() + 1;
        var line = new byte[targetStart + target.length() + AFTER_TARGET.length];
        method.getBytes(0, method.length(), line, 0);
        line[targetStart - 1] = ' ';
        target.getBytes(0, target.length(), line, targetStart);
        append(AFTER_TARGET, line, targetStart + target.length());
        return line;
    }

    private static byte[] newStatusLine(int status) {
        return ascii("HTTP/1.1 " + status + " " + Statuses.reason(status) + "\r\n");
    }

    private static byte[] ascii(String text) {
        return text.getBytes(ISO_8859_1);
    }
}
