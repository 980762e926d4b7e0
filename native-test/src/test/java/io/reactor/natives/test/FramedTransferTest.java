package io.reactor.natives.test;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.channel.ChannelHandler;
import io.reactor.channel.Transfer;
import io.reactor.codec.DelimitedFrames;
import io.reactor.codec.LengthFrames;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Through a framing codec, a transfer is one frame or an error, and never a frame for each chunk. */
class FramedTransferTest extends TransferContract {
    private static final byte[] CONTENT = noise(200_000);

    @ParameterizedTest
    @EnumSource
    void aFileIsOneLengthPrefixedFrame(Route route) throws Exception {
        Connection connection = accept(route.handler(), LengthFrames.int32());
        connection.channel().write(Transfer.of(file(CONTENT)));
        connection.channel().write(Transfer.of(file(new byte[0])));
        connection.channel().write(text("x"));
        var expected =
                ByteBuffer.allocate(CONTENT.length + 13).putInt(CONTENT.length).put(CONTENT);
        connection
                .peer()
                .expect(route.onTheWire(
                        expected.putInt(0).putInt(1).put((byte) 'x').array()));
    }

    @Test
    void aLayoutThatWritesNoFieldPassesItUnchanged() throws Exception {
        Connection connection = accept(LengthFrames.builder().strip(0).build(), new Inverter());
        connection.channel().write(Transfer.of(file(CONTENT)));
        connection.peer().expect(inverted(CONTENT));
    }

    @Test
    void whatCannotBeOneFrameFailsAndTheConnectionGoesOn() throws Exception {
        Path file = file(CONTENT);
        assertRefused(Transfer.of(source()), "length is unknown", LengthFrames.int32());
        assertRefused(
                Transfer.of(file),
                "does not fit",
                LengthFrames.builder().width(2).build());
        assertRefused(Transfer.of(file), "delimiter", DelimitedFrames.lines());
        assertRefused(Transfer.of(file), "in chunks", LengthFrames.int32(), new Inverter());
        assertRefused(Transfer.of(source()), "in chunks", DelimitedFrames.lines(), new Inverter());
    }

    private void assertRefused(Transfer transfer, String reason, ChannelHandler... handlers) throws Exception {
        Connection connection = accept(handlers);
        assertFails(Exception.class, connection.channel().writeWithFuture(transfer), reason);
        assertTrue(connection.channel().isActive());
        connection.channel().close();
        connection.peer().expectEnd();
    }
}
