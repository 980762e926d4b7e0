package io.reactor.channel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.buffer.Buffer;
import io.reactor.channel.testing.EmbeddedChannel;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class OwnershipTest extends PipelineFixture {
    private Buffer receiveWith(ChannelHandler.ReadCallback<Buffer> callback) {
        Buffer message = bytes(4);
        pipeline.addLast(ChannelHandler.onRead(Buffer.class, callback), errorTaker());
        embedded.writeInbound(message);
        return message;
    }

    @Test
    void aMessageThatWasOnlyReadIsReleased() {
        assertTrue(receiveWith((_, message) -> message.readInt()).isReleased());
    }

    @Test
    void releasingItOneselfIsNoError() {
        assertTrue(receiveWith((_, message) -> message.release()).isReleased());
        assertEquals(List.of(), errors);
    }

    @Test
    void aWrittenMessageLivesOn() {
        Buffer message = receiveWith(ChannelHandlerContext::write);
        assertFalse(message.isReleased());
        assertSent(message);
        message.release();
    }

    @Test
    void aFiredMessageLivesOn() {
        Buffer message = receiveWith(ChannelHandlerContext::fireChannelRead);
        assertFalse(message.isReleased());
        assertReceived(message);
        message.release();
    }

    @Test
    void aKeptMessageLivesOnEvenIfTheHandlerThrows() {
        try (Buffer kept = receiveWith((_, message) -> {
            message.keep();
            throw new IOException();
        })) {
            assertEquals(0, kept.readInt());
        }
    }

    @Test
    void aThrowingHandlerReleases() {
        Buffer message = receiveWith((_, _) -> {
            throw new IOException();
        });
        assertTrue(message.isReleased());
        assertEquals(1, errors.size());
    }

    @Test
    void writingASliceLeavesTheMessageToBeReleased() {
        assertTrue(
                receiveWith((ctx, message) -> ctx.write(message.readSlice(2))).isReleased());
        try (Buffer slice = embedded.readOutbound(Buffer.class)) {
            assertEquals(0, slice.readShort());
        }
    }

    @Test
    void aMessageHandedToAnotherThreadsHandlerIsThatHandlers() {
        try (var other = new EmbeddedChannel(ChannelHandler.onRead(Buffer.class, (_, message) -> message.keep()));
                Buffer kept = receiveWith((_, message) -> onAnotherThread(() -> other.writeInbound(message)))) {
            assertEquals(0, kept.readInt());
        }
    }

    @Test
    void usingAMessageLaterWithoutKeepingItSaysWhatToDo() {
        receiveWith((ctx, message) -> ctx.eventLoop()
                .execute(() -> log.add(assertThrows(IllegalStateException.class, () -> ctx.write(message))
                        .getMessage())));
        assertTrue(log.getFirst().contains("keep()"), log.getFirst());
    }

    @Test
    void otherTypesPassOn() {
        pipeline.addLast(ChannelHandler.onRead(String.class, (_, text) -> log.add(text)));
        embedded.writeInbound(1, "2", 3);
        assertLog("2");
        assertReceived(1, 3);
    }
}
