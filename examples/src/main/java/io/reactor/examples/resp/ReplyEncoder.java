package io.reactor.examples.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.reactor.buffer.Buffer;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.codec.Encoder;

/** Writes each reply as a line that starts with a mark for its type, and then any content. */
final class ReplyEncoder extends Encoder<Reply> {
    private static final byte[] CRLF = {'\r', '\n'};

    ReplyEncoder() {
        super(Reply.class);
    }

    @Override
    protected void encode(ChannelHandlerContext ctx, Reply reply, Buffer out) {
        switch (reply) {
            case Reply.Status(String text) -> writeLine(out, '+', text);
            case Reply.Failure(String text) -> writeLine(out, '-', text);
            case Reply.Int(long value) -> writeLine(out, ':', Long.toString(value));
            case Reply.Nil _ -> writeLine(out, '$', "-1");
            case Reply.Bulk(String bytes) -> {
                writeLine(out, '$', Integer.toString(bytes.length()));
                out.writeString(bytes, ISO_8859_1).writeBytes(CRLF);
            }
            case Reply.Array(var items) -> {
                writeLine(out, '*', Integer.toString(items.size()));
                items.forEach(item -> encode(ctx, item, out));
            }
        }
    }

    private static void writeLine(Buffer out, char mark, String text) {
        // A failure may quote the client, whose line break would otherwise start a reply of its own.
        String oneLine = text.replace('\r', ' ').replace('\n', ' ');
        out.writeByte(mark).writeString(oneLine, ISO_8859_1).writeBytes(CRLF);
    }
}
