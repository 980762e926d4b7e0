package io.reactor.buffer;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Compares every number accessor with {@link ByteBuffer}, at every alignment. */
class AccessorTest extends AllocatorFixture {
    private static final int LENGTH = 70;

    private final byte[] bytes = randomBytes(new Random(1), LENGTH);

    @ParameterizedTest
    @EnumSource(Kind.class)
    void signedNumbersInBothByteOrders(Kind kind) throws Exception {
        check(kind, "Byte", int.class, 1, ByteBuffer::get);
        for (String order : List.of("", "LE")) {
            check(kind, "Short" + order, int.class, 2, ByteBuffer::getShort);
            check(kind, "Int" + order, int.class, 4, ByteBuffer::getInt);
            check(kind, "Long" + order, long.class, 8, ByteBuffer::getLong);
            check(kind, "Float" + order, float.class, 4, ByteBuffer::getFloat);
            check(kind, "Double" + order, double.class, 8, ByteBuffer::getDouble);
        }
    }

    @ParameterizedTest
    @EnumSource(Kind.class)
    void unsignedNumbers(Kind kind) throws Exception {
        checkReading(kind, "UnsignedByte", 1, model -> Byte.toUnsignedInt(model.get()));
        for (String order : List.of("", "LE")) {
            checkReading(kind, "UnsignedShort" + order, 2, model -> Short.toUnsignedInt(model.getShort()));
            checkReading(kind, "UnsignedInt" + order, 4, model -> Integer.toUnsignedLong(model.getInt()));
        }
    }

    private void check(Kind kind, String name, Class<?> type, int width, Function<ByteBuffer, Object> decoder)
            throws Exception {
        checkReading(kind, name, width, decoder);
        Method set = Buffer.class.getMethod("set" + name, int.class, type);
        Method write = Buffer.class.getMethod("write" + name, type);
        try (Buffer buffer = make(kind, new byte[LENGTH])) {
            for (int index = 0; index <= LENGTH - width; index++) {
                Object value = decoder.apply(model(name, index));
                var expected = new byte[LENGTH];
                System.arraycopy(bytes, index, expected, index, width);
                set.invoke(buffer.writerIndex(0).writeBytes(new byte[LENGTH]), index, value);
                assertArrayEquals(expected, buffer.toByteArray(), set.getName());
                write.invoke(buffer.writerIndex(0).writeBytes(new byte[LENGTH]).writerIndex(index), value);
                assertArrayEquals(Arrays.copyOf(expected, index + width), buffer.toByteArray(), write.getName());
            }
            assertOutOfRange(() -> set.invoke(buffer, LENGTH - width + 1, 0));
        }
    }

    private void checkReading(Kind kind, String name, int width, Function<ByteBuffer, Object> decoder)
            throws Exception {
        Method get = Buffer.class.getMethod("get" + name, int.class);
        Method read = Buffer.class.getMethod("read" + name);
        try (Buffer buffer = make(kind, bytes)) {
            for (int index = 0; index <= LENGTH - width; index++) {
                Object expected = decoder.apply(model(name, index));
                assertEquals(expected, get.invoke(buffer, index), get.getName());
                assertEquals(expected, read.invoke(buffer.readerIndex(index)), read.getName());
                assertEquals(index + width, buffer.readerIndex());
            }
            assertOutOfRange(() -> get.invoke(buffer, LENGTH - width + 1));
            assertOutOfRange(() -> read.invoke(buffer.readerIndex(LENGTH - width + 1)));
            assertEquals(width - 1, buffer.readableBytes());
        }
    }

    private ByteBuffer model(String name, int index) {
        return ByteBuffer.wrap(bytes)
                .position(index)
                .order(name.endsWith("LE") ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
    }

    private static void assertOutOfRange(Executable call) {
        assertInstanceOf(
                IndexOutOfBoundsException.class,
                assertThrows(InvocationTargetException.class, call).getCause());
    }
}
