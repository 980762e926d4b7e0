package io.reactor.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.protobuf.Int32Value;
import com.google.protobuf.StringValue;
import io.reactor.channel.ChannelHandler;
import io.reactor.codec.Compression;
import io.reactor.codec.DelimitedFrames;
import io.reactor.codec.Protobuf;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

class CodecsTest extends Example {
    @Test
    void protobuf() throws Exception {
        port = serve(p -> {
            // Shown in codecs.md
            p.addLast(
                    Protobuf.delimited(StringValue::parseFrom, Int32Value.class, Int32Value::toByteArray),
                    ChannelHandler.onRead(
                            StringValue.class,
                            (ctx, word) ->
                                    ctx.write(Int32Value.of(word.getValue().length()))));
            // End shown
        });
        var request = new ByteArrayOutputStream();
        StringValue.of("seven!!").writeDelimitedTo(request);
        var reply = new ByteArrayInputStream(exchange(port, request.toByteArray()));
        assertEquals(Int32Value.of(7), Int32Value.parseDelimitedFrom(reply));
    }

    @Test
    void gzip() throws Exception {
        ChannelHandler handler = echo();
        port = serve(p -> {
            // Shown in codecs.md
            p.addLast(Compression.GZIP.decoder(), Compression.GZIP.encoder(), DelimitedFrames.lines(), handler);
            // End shown
        });
        var request = new ByteArrayOutputStream();
        try (var zipping = new GZIPOutputStream(request)) {
            zipping.write("squeezed\r\n".getBytes(UTF_8));
        }
        try (var reply = new GZIPInputStream(new ByteArrayInputStream(exchange(port, request.toByteArray())))) {
            assertEquals("squeezed\n", new String(reply.readAllBytes(), UTF_8));
        }
    }
}
