package io.reactor.buffer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.Arena;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MisuseTest extends AllocatorFixture {
    private static final Set<String> USABLE_AFTER_RELEASE = Set.of("isReleased", "close");

    @ParameterizedTest
    @EnumSource(Kind.class)
    void everyMethodThrowsAfterReleaseAndSparesTheNextOwner(Kind kind) {
        Buffer released = make(kind, "the first owner");
        released.release();
        assertEquals("Buffer[released]", released.toString());
        try (Buffer next = make(kind, "the other owner")) {
            List<Method> methods = Arrays.stream(Buffer.class.getMethods())
                    .filter(method ->
                            method.getDeclaringClass() != Object.class && !Modifier.isStatic(method.getModifiers()))
                    .filter(method -> !USABLE_AFTER_RELEASE.contains(method.getName()))
                    .toList();
            assertTrue(methods.size() > 90);
            for (Method method : methods) {
                for (int number : new int[] {0, 1}) {
                    assertInstanceOf(
                            IllegalStateException.class, failureOf(method, released, number, next), method::toString);
                }
            }
            assertThrows(IllegalStateException.class, () -> next.writeBytes(released, 0));
            assertThrows(IllegalStateException.class, () -> next.contentEquals(released));
            assertEquals("the other owner", next.toString(UTF_8));
        }
    }

    @ParameterizedTest
    @EnumSource(Kind.class)
    void extremeIndicesAndLengthsChangeNothing(Kind kind) {
        int[] extremes = {
            Integer.MIN_VALUE,
            Integer.MIN_VALUE + 1,
            -1,
            Integer.MAX_VALUE - 8,
            Integer.MAX_VALUE - 1,
            Integer.MAX_VALUE
        };
        var array = new byte[4];
        try (Buffer buffer = make(kind, "0123456789").skipBytes(2);
                Buffer other = make(kind, "ab")) {
            List<IntConsumer> calls = List.of(
                    buffer::getByte,
                    buffer::getShort,
                    buffer::getInt,
                    buffer::getLong,
                    buffer::readerIndex,
                    buffer::writerIndex,
                    buffer::skipBytes,
                    buffer::ensureWritable,
                    buffer::readSlice,
                    n -> buffer.setByte(n, 0),
                    n -> buffer.setShort(n, 0),
                    n -> buffer.setInt(n, 0),
                    n -> buffer.setLong(n, 0),
                    n -> buffer.slice(n, 2),
                    n -> buffer.slice(2, n),
                    n -> buffer.slice(n, n),
                    n -> buffer.getBytes(n, array, 0, 2),
                    n -> buffer.getBytes(2, array, n, 2),
                    n -> buffer.setBytes(2, array, 2, n),
                    n -> buffer.readBytes(array, n, 2),
                    n -> buffer.readBytes(array, 2, n),
                    n -> buffer.writeBytes(array, n, 2),
                    n -> buffer.writeBytes(array, 2, n),
                    n -> buffer.writeBytes(other, n),
                    n -> buffer.writeWith(n, _ -> {}),
                    n -> buffer.getString(2, n, UTF_8),
                    n -> buffer.readString(n, UTF_8),
                    n -> buffer.indexOf((byte) 0, n, 2),
                    n -> buffer.indexOf((byte) 0, 2, n),
                    n -> buffer.indexOf(array, n, n));
            for (IntConsumer call : calls) {
                for (int extreme : extremes) {
                    assertThrows(IndexOutOfBoundsException.class, () -> call.accept(extreme));
                }
            }
            assertEquals("23456789ab", buffer.toString(UTF_8) + other.toString(UTF_8));
        }
    }

    @Test
    void theLastOwnersBytesCannotBeSeen() {
        leaveSecretsInThePool();
        try (Buffer buffer = pool.allocate(64).writeByte(0)) {
            assertThrows(IndexOutOfBoundsException.class, () -> buffer.getShort(0));
            assertThrows(IndexOutOfBoundsException.class, () -> buffer.slice(0, 2));
            assertThrows(IndexOutOfBoundsException.class, () -> buffer.writerIndex(2));
            assertThrows(IndexOutOfBoundsException.class, () -> buffer.setByte(63, 0));
            buffer.writeWith(63, view -> view.position(view.limit()));
            assertArrayEquals(new byte[64], buffer.toByteArray());
        }
    }

    @Test
    void aCallbackThatMovesTheBufferUncoversNothing() {
        leaveSecretsInThePool();
        try (Buffer buffer = pool.allocate(64);
                Buffer view = buffer.share()) {
            assertThrows(
                    IllegalStateException.class,
                    () -> buffer.writeWith(64, lent -> {
                        buffer.compact();
                        lent.position(64);
                    }));
            assertFalse(buffer.isReadable() || view.isReadable());
        }
    }

    @Test
    void readOnlyMemoryIsNeverChanged() {
        byte[] bytes = {1, 2, 3, 4};
        try (Buffer buffer =
                Buffer.wrap(ByteBuffer.wrap(bytes).asReadOnlyBuffer()).writerIndex(2)) {
            assertThrows(IllegalArgumentException.class, () -> buffer.setByte(0, 9));
            assertThrows(IllegalArgumentException.class, () -> buffer.writeShort(9));
            assertThrows(IllegalArgumentException.class, () -> buffer.writeBytes(new byte[2]));
            assertThrows(IllegalArgumentException.class, () -> buffer.writeWith(2, view -> view.put((byte) 9)));
            assertEquals(2, buffer.writerIndex());
            assertEquals(2, buffer.skipBytes(1).compact().readByte());
            assertArrayEquals(new byte[] {1, 2, 3, 4}, bytes);
        }
    }

    @Test
    void closedMemoryThrowsAndLeaksNothing() {
        Buffer wrapped;
        try (Arena arena = Arena.ofConfined()) {
            wrapped = Buffer.wrap(arena.allocate(16));
        }
        try (wrapped;
                Buffer joined = Buffer.composite(pool.copyOf(new byte[1]), wrapped.share())) {
            for (Buffer buffer : List.of(wrapped, joined)) {
                List<Executable> uses = List.of(
                        () -> buffer.getLong(1),
                        () -> buffer.setLong(1, 0),
                        buffer::copy,
                        buffer::compact,
                        buffer::toByteArray,
                        () -> buffer.indexOf((byte) 1),
                        () -> buffer.readWith(ByteBuffer::get));
                uses.forEach(use -> assertThrows(IllegalStateException.class, use));
            }
        }
    }

    private void leaveSecretsInThePool() {
        Stream.generate(() -> pool.copyOf("secret!!".repeat(8), UTF_8))
                .limit(4)
                .toList()
                .forEach(Buffer::close);
    }

    private static Throwable failureOf(Method method, Buffer target, int number, Buffer other) {
        Buffer.ViewCallback<RuntimeException> callback = _ -> {};
        List<Object> candidates =
                List.of(new byte[2 * number], ByteBuffer.allocate(number), "a".repeat(number), UTF_8, other, callback);
        Object[] arguments = Arrays.stream(method.getParameterTypes())
                .map(type -> type.isPrimitive()
                        ? (Object) (byte) number
                        : candidates.stream()
                                .filter(type::isInstance)
                                .findFirst()
                                .orElseThrow())
                .toArray();
        return assertThrows(InvocationTargetException.class, () -> method.invoke(target, arguments), method::toString)
                .getCause();
    }
}
