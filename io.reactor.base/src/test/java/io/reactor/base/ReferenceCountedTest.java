package io.reactor.base;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.internal.Ownership;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class ReferenceCountedTest {
    private final AtomicInteger holders = new AtomicInteger();
    private final Message message = new Message();

    @Test
    void eachHandleGivesUpItsHoldOnce() {
        ReferenceCounted second = message.share();
        message.release();
        message.close();
        Ownership.discard(message);
        assertEquals(1, holders.get());
        assertFalse(second.isReleased());
        second.close();
        assertEquals(0, holders.get());
    }

    @Test
    void aReleasedHandleThrowsForEver() {
        ReferenceCounted.releaseIfCounted(message);
        for (Executable use :
                List.<Executable>of(message::release, message::keep, message::share, () -> Ownership.handOn(message))) {
            assertTrue(
                    assertThrows(IllegalStateException.class, use).getMessage().startsWith("Message was released"));
        }
        assertTrue(message.isReleased());
        assertEquals(0, holders.get());
    }

    @Test
    void onlyWhatWasNeitherKeptNorHandedOnIsReleased() {
        for (Consumer<Message> handler : List.<Consumer<Message>>of(Message::keep, Ownership::handOn)) {
            int mark = Ownership.mark(message);
            handler.accept(message);
            Ownership.releaseUnlessHandedOn(message, mark);
            assertFalse(message.isReleased());
        }
        Ownership.releaseUnlessHandedOn(message, Ownership.mark(message));
        assertEquals(0, holders.get());
    }

    @Test
    void otherMessagesPassButNullCannotBeHandedOn() {
        ReferenceCounted.releaseIfCounted(null);
        ReferenceCounted.releaseIfCounted("text");
        Ownership.handOn("text");
        assertThrows(NullPointerException.class, () -> Ownership.handOn(null));
    }

    private final class Message extends ReferenceCounted {
        Message() {
            holders.incrementAndGet();
        }

        @Override
        public Message share() {
            checkLive();
            return new Message();
        }

        @Override
        protected void deallocate() {
            holders.decrementAndGet();
        }
    }
}
