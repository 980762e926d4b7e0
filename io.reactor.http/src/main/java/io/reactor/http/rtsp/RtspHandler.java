package io.reactor.http.rtsp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.reactor.base.Promise;
import io.reactor.base.internal.Nanos;
import io.reactor.base.internal.Ownership;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.spi.CodecContext;
import io.reactor.codec.Decoder;
import io.reactor.http.HttpException;
import io.reactor.http.internal.Deadline;
import io.reactor.http.internal.Fields;
import io.reactor.http.internal.HeadParser;
import io.reactor.http.internal.Limits;
import io.reactor.http.internal.Names;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads and writes one connection's messages and frames. */
final class RtspHandler extends Decoder {
    private static final byte FRAME_MARK = '$';
    private static final int FRAME_HEAD_BYTES = 4;
    private static final String RESPONSE_START = "RTSP/";
    private static final byte[] CRLF = {'\r', '\n'};
    private static final Fields NO_FIELDS = new Fields();

    private final Limits limits;
    private final HeadParser parser;

    @SuppressWarnings("NullAway.Init") // Set when the handler is added, before any other call.
    private Deadline deadline;

    private boolean timing;
    /** Not null while a request is arriving: its fields, as far as a refusal can repeat them. */
    private @Nullable Fields arrivingRequest;

    private @Nullable RtspMessage awaitingBody;
    private int bodyLength;
    private long lastSequence;

    RtspHandler(Limits limits) {
        this.limits = limits;
        parser = new HeadParser("RTSP", limits, false);
    }

    @Override
    public void handlerAdded(ChannelHandlerContext ctx) {
        deadline = new Deadline(ctx.eventLoop(), () -> expire(ctx));
    }

    @Override
    protected void releaseState() {
        deadline.cancel();
    }

    // Reading

    @Override
    protected @Nullable Object decode(ChannelHandlerContext ctx, Buffer in) throws HttpException {
        Object next;
        try {
            next = readNext(in);
        } catch (HttpException e) {
            throw refuse(ctx, e);
        }
        if (next != null || !isUnfinished(in)) {
            arrivingRequest = null;
            timing = false;
            deadline.suspend();
        } else if (!timing) {
            timing = true;
            deadline.restart(Nanos.of(limits.headTimeout()));
        }
        return next;
    }

    @Override
    protected @Nullable Object decodeLast(ChannelHandlerContext ctx, Buffer in) throws HttpException {
        if (isUnfinished(in)) {
            throw refuse(ctx, new HttpException(400, "The input ended in the middle of a message or a frame"));
        }
        return null;
    }

    @Override
    public boolean hasUnreadInput() {
        return isInMessage() || super.hasUnreadInput();
    }

    private boolean isInMessage() {
        return parser.hasBegun() || awaitingBody != null;
    }

    private boolean isUnfinished(Buffer in) {
        return isInMessage() || in.isReadable();
    }

    private @Nullable Object readNext(Buffer in) throws HttpException {
        if (!isInMessage()) {
            byte first = in.getByte(in.readerIndex());
            if (first == FRAME_MARK) {
                return readFrame(in);
            } else if (first == '\r' || first == '\n') {
                in.skipBytes(1);
                return null;
            } else if (in.readableBytes() < RESPONSE_START.length()) {
                return null;
            }
            arrivingRequest = beginsResponse(in) ? null : NO_FIELDS;
        }
        if (awaitingBody == null) {
            Fields fields = parser.readHead(in);
            awaitingBody = fields == null ? null : headArrived(fields);
        }
        RtspMessage message = awaitingBody;
        if (message == null || in.readableBytes() < bodyLength) {
            return null;
        }
        awaitingBody = null;
        if (bodyLength > 0) {
            message.body = new byte[bodyLength];
            in.readBytes(message.body, 0, bodyLength);
        }
        return message;
    }

    private RtspMessage headArrived(Fields fields) throws HttpException {
        arrivingRequest = parser.isResponse() ? null : fields;
        if (parser.version() != 10) {
            throw new HttpException(505, "The version is not " + RtspMessage.VERSION);
        }
        if (fields.contains(Names.TRANSFER_ENCODING)) {
            throw new HttpException(400, "RTSP has no Transfer-Encoding");
        }
        RtspMessage head = parser.isResponse()
                ? new RtspResponse(parser.status(), parser.reason(fields), fields)
                : newRequest(fields);
        long length = head.mayHaveBody() ? Math.max(0, fields.contentLength()) : 0;
        if (length > limits.maxBodyBytes()) {
            throw limits.bodyTooLong();
        }
        bodyLength = (int) length;
        return head;
    }

    private RtspRequest newRequest(Fields fields) throws HttpException {
        try {
            var request = new RtspRequest(parser.method(), parser.target(), fields);
            if (request.sequence() < 0) {
                throw new HttpException(400, "The request does not have exactly one CSeq that is a number");
            }
            return request;
        } catch (IllegalArgumentException e) {
            throw new HttpException(400, Objects.requireNonNull(e.getMessage()));
        }
    }

    private static @Nullable InterleavedFrame readFrame(Buffer in) {
        if (in.readableBytes() < FRAME_HEAD_BYTES) {
            return null;
        }
        int channel = in.getUnsignedByte(in.readerIndex() + 1);
        int length = in.getUnsignedShort(in.readerIndex() + 2);
        return in.readableBytes() < FRAME_HEAD_BYTES + length
                ? null
                : InterleavedFrame.of(channel, in.skipBytes(FRAME_HEAD_BYTES).readSlice(length));
    }

    private static boolean beginsResponse(Buffer in) {
        int same = 0;
        while (same < RESPONSE_START.length() && in.getByte(in.readerIndex() + same) == RESPONSE_START.charAt(same)) {
            same++;
        }
        return same == RESPONSE_START.length();
    }

    private void expire(ChannelHandlerContext ctx) {
        if (!ctx.channel().isOpen()) {
            return;
        }
        if (ctx.isReadPaused()) {
            deadline.restart(Nanos.of(limits.headTimeout()));
            return;
        }
        String reason =
                "A message or a frame took more than " + limits.headTimeout().toMillis() + " ms";
        ctx.fireExceptionCaught(refuse(ctx, new HttpException(408, reason)));
        ctx.channel().close();
    }

    private HttpException refuse(ChannelHandlerContext ctx, HttpException cause) {
        if (arrivingRequest != null) {
            ctx.write(encode(RtspResponse.echoing(arrivingRequest, cause.status())
                    .header(Names.CONNECTION, "close")
                    .body("text/plain", cause.getMessage() + "\n")));
        }
        return cause;
    }

    // Writing

    @Override
    public void write(ChannelHandlerContext ctx, Object message, @Nullable Promise<Channel> promise) {
        if (message instanceof InterleavedFrame frame) {
            writeFrame((CodecContext) ctx, frame, promise);
        } else if (message instanceof RtspRequest request) {
            ctx.write(encode(numbered(request)), promise);
        } else if (message instanceof RtspResponse response) {
            ctx.write(encode(response), promise);
        } else {
            Ownership.discard(message);
            throw new IllegalArgumentException("RTSP carries requests, responses and interleaved frames, not this "
                    + message.getClass().getSimpleName());
        }
    }

    private RtspRequest numbered(RtspRequest request) {
        if (!request.fields.contains(RtspMessage.SEQUENCE)) {
            request.fields.add(RtspMessage.SEQUENCE, Long.toString(lastSequence + 1));
        }
        long sequence = request.sequence();
        if (sequence < 0) {
            throw new IllegalArgumentException("CSeq is not one number");
        }
        lastSequence = Math.max(lastSequence, sequence);
        return request;
    }

    private static Buffer encode(RtspMessage message) {
        if (message.body.length > 0 && !message.mayHaveBody()) {
            throw new IllegalArgumentException(message + " cannot have a body");
        }
        Fields fields = message.fields.remove(Names.TRANSFER_ENCODING).remove(Names.CONTENT_LENGTH);
        if (message.body.length > 0) {
            fields.setContentLength(message.body.length);
        }
        byte[] startLine = message.toString().getBytes(ISO_8859_1);
        return Buffer.wrap(
                ByteBuffer.allocate(startLine.length + fields.sizeInBytes() + 2 * CRLF.length + message.body.length)
                        .put(startLine)
                        .put(CRLF)
                        .put(fields.array(), fields.start(), fields.sizeInBytes())
                        .put(CRLF)
                        .put(message.body)
                        .array());
    }

    private static void writeFrame(CodecContext ctx, InterleavedFrame frame, @Nullable Promise<Channel> promise) {
        try (frame) {
            int length = frame.content().readableBytes();
            if (length > InterleavedFrame.MAX_BYTES) {
                throw new IllegalArgumentException(
                        "An interleaved frame holds up to " + InterleavedFrame.MAX_BYTES + " bytes, not " + length);
            }
            ctx.commit(
                    ctx.reserve(FRAME_HEAD_BYTES)
                            .writeByte(FRAME_MARK)
                            .writeByte(frame.channel())
                            .writeShort(length),
                    null);
            ctx.write(frame.content(), promise);
        }
    }
}
