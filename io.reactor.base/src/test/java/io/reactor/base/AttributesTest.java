package io.reactor.base;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AttributesTest {
    private final Attributes attributes = new Attributes();
    private final AttributeKey<String> key = AttributeKey.named("user");

    @Test
    void setsReplacesAndRemoves() {
        assertNull(attributes.set(key, "first"));
        assertEquals("first", attributes.set(key, "second"));
        assertEquals("second", attributes.get(key));
        assertNull(attributes.get(AttributeKey.named("user")));
        assertEquals("[user]", attributes.toString());
        assertEquals("second", attributes.remove(key));
        assertNull(attributes.get(key));
    }

    @Test
    void refusesNullValues() {
        assertThrows(NullPointerException.class, () -> attributes.set(key, null));
        assertThrows(NullPointerException.class, () -> attributes.computeIfAbsent(key, () -> null));
        assertEquals("later", attributes.computeIfAbsent(key, () -> "later"));
    }

    @Test
    void racingCallersShareOneValue() throws Exception {
        var keys = Stream.generate(() -> AttributeKey.<Integer>named("n"))
                .limit(5000)
                .toList();
        var made = new AtomicInteger();
        ExecutorFixture.race(4, _ -> keys.forEach(each -> attributes.computeIfAbsent(each, made::getAndIncrement)));
        assertEquals(
                ExecutorFixture.upTo(5000), keys.stream().map(attributes::get).toList());
    }

    @Test
    void aSupplierMayMakeOtherAttributes() {
        assertEquals(100, nested(100));
    }

    private int nested(int depth) {
        return depth == 0
                ? 0
                : attributes.computeIfAbsent(AttributeKey.<Integer>named("n"), () -> nested(depth - 1) + 1);
    }
}
