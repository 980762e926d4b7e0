package io.reactor.benchmarks.micro;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.protobuf.ByteString;
import com.google.protobuf.BytesValue;
import io.reactor.benchmarks.harness.BrowserRequest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/** The input of a row of {@link Codecs}: reads that can be repeated without end. */
enum CodecLoad {
    PROTOBUF_SMALL(Codec.PROTOBUF, 64, 256),
    PROTOBUF_LARGE(Codec.PROTOBUF, 16 << 10, 4),
    LINES_SMALL(Codec.LINES, 64, 256),
    LINES_LARGE(Codec.LINES, 16 << 10, 4),
    // With one message to a flush, both libraries ask the same work of zlib.
    GZIP_SMALL(Codec.GZIP, 64, 1),
    GZIP_LARGE(Codec.GZIP, 16 << 10, 1),
    GUNZIP_SMALL(Codec.GUNZIP, 64, 1),
    GUNZIP_LARGE(Codec.GUNZIP, 16 << 10, 1),
    DEFLATED_WEBSOCKET(Codec.DEFLATED_WEBSOCKET, 1024, 1),
    // Their size only sets how many requests make a round.
    HTTP(Codec.HTTP, 1024, 16),
    RTSP(Codec.RTSP, 1024, 16);

    enum Codec {
        PROTOBUF,
        LINES,
        GZIP,
        GUNZIP,
        DEFLATED_WEBSOCKET,
        HTTP,
        RTSP
    }

    /** Well over deflate's window, so that one round is no help in compressing the next. */
    private static final int ROUND_BYTES = 256 << 10;

    private static final String UPGRADE = """
            GET / HTTP/1.1\r
            Host: localhost\r
            Connection: Upgrade\r
            Upgrade: websocket\r
            Sec-WebSocket-Version: 13\r
            Sec-WebSocket-Key: AAECAwQFBgcICQoLDA0ODw==\r
            Sec-WebSocket-Extensions: permessage-deflate\r
            \r
            """;

    final Codec codec;
    final int messageBytes;
    final int messagesPerRead;

    CodecLoad(Codec codec, int messageBytes, int messagesPerRead) {
        this.codec = codec;
        this.messageBytes = messageBytes;
        this.messagesPerRead = messagesPerRead;
    }

    /** Returns what comes once, and then the reads of one round. */
    List<byte[]> reads() throws IOException {
        var random = new Random(1);
        var reads = new ArrayList<byte[]>();
        var read = new ByteArrayOutputStream();
        try (OutputStream out = codec == Codec.GUNZIP ? new GZIPOutputStream(read, true) : read) {
            reads.add(codec == Codec.DEFLATED_WEBSOCKET ? UPGRADE.getBytes(US_ASCII) : read.toByteArray());
            for (int i = 0; i < ROUND_BYTES / messageBytes / messagesPerRead; i++) {
                read.reset();
                for (int message = 0; message < messagesPerRead; message++) {
                    writeMessage(random, out);
                }
                out.flush();
                reads.add(read.toByteArray());
            }
        }
        return reads;
    }

    private void writeMessage(Random random, OutputStream out) throws IOException {
        switch (codec) {
            case PROTOBUF -> BytesValue.of(ByteString.copyFrom(text(random))).writeDelimitedTo(out);
            case LINES -> {
                out.write(text(random));
                out.write('\n');
            }
            case GZIP, GUNZIP -> out.write(text(random));
            case DEFLATED_WEBSOCKET -> out.write(deflatedFrame(text(random), random.nextInt()));
            case HTTP -> out.write(BrowserRequest.text(random.nextInt()).getBytes(US_ASCII));
            case RTSP -> out.write(rtspRequest(random.nextInt(1000, 10_000)).getBytes(US_ASCII));
        }
    }

    private static String rtspRequest(int sequence) {
        return """
                GET_PARAMETER rtsp://localhost:8554/camera RTSP/1.0\r
                CSeq: %d\r
                User-Agent: bench\r
                Session: 4f1c9a27\r
                \r
                """.formatted(sequence);
    }

    /** Returns a client's binary frame, which refers to no earlier one. The text deflates to over 125 bytes. */
    private static byte[] deflatedFrame(byte[] text, int mask) {
        var payload = new byte[2 * text.length];
        int length;
        try (var deflater = new Deflater(Deflater.DEFAULT_COMPRESSION, true)) {
            deflater.setInput(text);
            // RFC 7692 leaves off the flush's last four bytes.
            length = deflater.deflate(payload, 0, payload.length, Deflater.SYNC_FLUSH) - 4;
        }
        int finalCompressedBinaryMaskedMedium = 0xc2fe;
        var frame = ByteBuffer.allocate(8 + length)
                .putShort((short) finalCompressedBinaryMaskedMedium)
                .putShort((short) length)
                .putInt(mask);
        for (int i = 0; i < length; i++) {
            frame.put((byte) (payload[i] ^ frame.get(4 + i % 4)));
        }
        return frame.array();
    }

    private byte[] text(Random random) {
        var text = new StringBuilder();
        while (text.length() < messageBytes) {
            text.append("{\"sensor\":%d,\"value\":%d},".formatted(random.nextInt(100), random.nextInt(100_000)));
        }
        return text.substring(0, messageBytes).getBytes(US_ASCII);
    }
}
