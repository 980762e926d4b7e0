package io.reactor.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import io.reactor.base.Future;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProtobufTest extends CodecFixture {
    private static final Any SMALL = message("small", 5);

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void bothWaysAgreeWithProtobufJava(boolean asOneHandler) throws IOException {
        Any[] messages = {SMALL, Any.getDefaultInstance(), message("médium", 300), message("large", 100_000)};
        var wire = new ByteArrayOutputStream();
        for (Any message : messages) {
            message.writeDelimitedTo(wire);
        }
        installCodec(asOneHandler);
        receive(wire.toString(ISO_8859_1));
        assertSeen((Object[]) messages);
        embedded.writeOutbound((Object[]) messages);
        assertEquals(wire.toString(ISO_8859_1), sent());
    }

    @ParameterizedTest
    @CsvSource({"1024, a, false", "1025, b, true"})
    void theParserSeesACopyOrAReadOnlyViewOnlyDuringTheCall(int length, char first, boolean isReadOnly) {
        Buffer frame = buffer("a".repeat(length));
        var views = new ArrayList<ByteBuffer>();
        try (Buffer sameMemory = frame.share()) {
            Protobuf.Parser parser = view -> {
                views.add(view);
                sameMemory.setByte(0, 'b');
                return (char) view.get();
            };
            install(Protobuf.frames(parser, Any.class, Any::toByteArray));
            embedded.writeInbound(frame);
        }
        assertSeen(first);
        assertEquals(isReadOnly, views.getFirst().isReadOnly());
        assertEquals(0, views.getFirst().limit());
    }

    @Test
    void aMessageOutlivesItsFrameOfAnyKind() {
        install(Protobuf.frames(Any::parseFrom, Any.class, Any::toByteArray));
        byte[] bytes = SMALL.toByteArray();
        embedded.writeInbound(
                Buffer.wrap(bytes),
                Buffer.composite(
                        Buffer.wrap(bytes).writerIndex(3), Buffer.wrap(bytes).skipBytes(3)));
        Arrays.fill(bytes, (byte) 0);
        assertSeen(SMALL, SMALL);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBadMessageIsNamedAndTheNextIsRead(boolean asOneHandler) {
        installCodec(asOneHandler);
        receive(hex("02 0a05 00"));
        assertSeen("CodecException", Any.getDefaultInstance());
        assertErrorSays("2 bytes is not a valid message");
        assertInstanceOf(InvalidProtocolBufferException.class, errors.getFirst().getCause());
    }

    @Test
    void aSerializerThatThrowsFailsOnlyItsWrite() {
        var failure = new IllegalStateException();
        install(Protobuf.delimited(Any::parseFrom, Any.class, _ -> {
            throw failure;
        }));
        Future<Channel> write = channel.writeWithFuture(SMALL);
        embedded.writeOutbound(buffer("raw"));
        assertSame(failure, write.cause());
        assertEquals("\3raw", sent());
    }

    @Test
    void everySplitGivesTheMessagesUpToOneOverTheLimit() throws IOException {
        Any longest = message("longest", 200);
        var wire = new ByteArrayOutputStream();
        for (Any message : List.of(SMALL, longest, message("longest", 201))) {
            message.writeDelimitedTo(wire);
        }
        var result = DecoderVerifier.verify(
                () -> Protobuf.delimited(Any::parseFrom, Any.class, Any::toByteArray, longest.getSerializedSize()),
                wire.toByteArray());
        assertEquals(List.of(SMALL, longest), result.messages());
        assertInstanceOf(FrameTooLongException.class, result.error());
    }

    private void installCodec(boolean asOneHandler) {
        if (asOneHandler) {
            install(Protobuf.delimited(Any::parseFrom, MessageLite.class, MessageLite::toByteArray));
        } else {
            install(
                    VarintFrames.create(),
                    Protobuf.frames(Any::parseFrom, MessageLite.class, MessageLite::toByteArray));
        }
    }

    private static Any message(String type, int length) {
        return Any.newBuilder()
                .setTypeUrl(type)
                .setValue(ByteString.copyFrom(bytes(Zlib.noise(length))))
                .build();
    }
}
