package io.reactor.buffer;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ReadOnlyBufferException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class BufferTest extends AllocatorFixture {
    @Test
    void growsToItsMaximumAndNoFurther() {
        try (Buffer buffer = pool.allocate(0, 1000)) {
            for (int i = 0; i < 250; i++) {
                buffer.writeInt(i);
            }
            var error = assertThrows(IndexOutOfBoundsException.class, () -> buffer.writeByte(0));
            assertTrue(error.getMessage().contains("maximum capacity of 1000"), error.getMessage());
            assertEquals(List.of(1000, 0), List.of(buffer.capacity(), buffer.writableBytes()));
            for (int i = 0; i < 250; i++) {
                assertEquals(i, buffer.readInt());
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"-1,10", "11,10", "0,-1", "2147483647,2147483647"})
    void refusesImpossibleCapacities(int capacity, int maxCapacity) {
        assertThrows(IllegalArgumentException.class, () -> pool.allocate(capacity, maxCapacity));
    }

    @ParameterizedTest
    @EnumSource(Kind.class)
    void knowsWhereItsMemoryIs(Kind kind) {
        try (Buffer buffer = make(kind, "abcdef")) {
            assertEquals(
                    Set.of(Kind.POOLED_NATIVE, Kind.UNPOOLED_NATIVE, Kind.WRAPPED_DIRECT, Kind.SLICE)
                            .contains(kind),
                    buffer.isNative());
        }
    }

    @ParameterizedTest
    @EnumSource(Kind.class)
    void viewsShowTheSameBytesAndOutliveTheirSourceWhileACopyIsApart(Kind kind) {
        Buffer buffer = make(kind, "abcdef").skipBytes(1);
        try (Buffer shared = buffer.share();
                Buffer slice = buffer.slice(2, 3);
                Buffer copy = buffer.copy();
                Buffer joined = Buffer.composite(buffer.slice(3, 1), buffer.slice(0, 1))) {
            buffer.setByte(3, 'X').release();
            assertEquals(1, shared.readerIndex());
            assertEquals(
                    List.of("bcXef", "cXe", "bcdef", "Xa"),
                    Stream.of(shared, slice, copy, joined)
                            .map(each -> each.toString(UTF_8))
                            .toList());
            assertThrows(IndexOutOfBoundsException.class, () -> slice.writeByte(0));
            assertThrows(IndexOutOfBoundsException.class, () -> joined.writeByte(0));
        }
    }

    @ParameterizedTest
    @EnumSource(Kind.class)
    void clearingAndRefillingSparesOtherViews(Kind kind) {
        try (Buffer buffer = make(kind, "abcdef");
                Buffer view = buffer.share()) {
            assertEquals("uvwxyz", buffer.clear().writeString("uvwxyz", UTF_8).toString(UTF_8));
            assertEquals("abcdef", view.toString(UTF_8));
        }
    }

    @Test
    void memoryGoesBackWithTheLastOfManyViews() {
        var views = new ArrayList<>(List.of(pool.allocate(8).writeLong(1)));
        var random = new Random(1);
        for (int i = 0; i < 2000; i++) {
            views.add(views.get(i < 1000 ? 0 : random.nextInt(i)).share());
        }
        Collections.shuffle(views, random);
        for (Buffer view : views) {
            assertEquals(64, pool.stats().usedBytes());
            view.release();
        }
        assertEquals(0, pool.stats().usedBytes());
    }

    @Test
    void anArrayOfAnyTypeCanBeWrappedAndReadOnlyMemoryCanBeRead() {
        var memory = MemorySegment.ofArray(new long[3]);
        try (Buffer writable = Buffer.wrap(memory).writerIndex(0);
                Buffer readOnly = Buffer.wrap(memory.asReadOnly());
                Buffer tail = pool.copyOf(new byte[] {5, 6, 7, 8, 9, 10, 11})) {
            writable.writeByte(-1).writeShort(-2).writeInt(-3).writeLong(1L << 40);
            writable.writeBytes(new byte[] {3, 4}).writeBytes(tail);
            byte[] expected = ByteBuffer.allocate(24)
                    .put((byte) -1)
                    .putShort((short) -2)
                    .putInt(-3)
                    .putLong(1L << 40)
                    .put(new byte[] {3, 4, 5, 6, 7, 8, 9, 10, 11})
                    .array();
            assertArrayEquals(expected, memory.toArray(ValueLayout.JAVA_BYTE));
            for (Buffer buffer : List.of(writable, readOnly)) {
                assertArrayEquals(expected, buffer.toByteArray());
                assertEquals(-1, buffer.readByte());
                assertEquals(-2, buffer.readShort());
                assertEquals(-3, buffer.readInt());
                assertEquals(1L << 40, buffer.readLong());
                assertEquals(3, tail.clear().writeBytes(buffer).readByte());
            }
        }
    }

    @Test
    void wrappingCopiesNothingAndMovesNothing() {
        var source = ByteBuffer.wrap(new byte[] {1, 2, 3, 4}, 1, 2);
        try (Buffer wrapped = Buffer.wrap(source)) {
            wrapped.setByte(0, 9).skipBytes(1).compact();
            assertArrayEquals(new byte[] {1, 9, 3, 4}, source.array());
            assertEquals(2, source.remaining());
        }
    }

    @Test
    void aCompositeTakesItsPartsOverEvenIfItFails() {
        Buffer part = pool.copyOf("ab", UTF_8);
        Buffer.composite(part).release();
        assertTrue(part.isReleased());
        Buffer live = pool.copyOf("cd", UTF_8);
        assertThrows(IllegalStateException.class, () -> Buffer.composite(part, live));
        assertTrue(live.isReleased());
    }

    @Test
    void aCompositeCannotPassTheLargestCapacity() {
        try (Buffer part = pool.copyOf(new byte[MIB])) {
            Buffer[] parts = Stream.generate(part::share).limit(2048).toArray(Buffer[]::new);
            assertThrows(IllegalArgumentException.class, () -> Buffer.composite(parts));
        }
    }

    @Test
    void canAppendItself() {
        try (Buffer buffer = pool.copyOf("ab".repeat(30), UTF_8)) {
            assertEquals(
                    "ab".repeat(60), buffer.writeBytes(buffer).readerIndex(0).toString(UTF_8));
        }
    }

    @ParameterizedTest
    @EnumSource(Kind.class)
    void handlesText(Kind kind) {
        String text = "a\u00e9\u20ac\ud83d\ude00";
        try (Buffer buffer = make(kind, text)) {
            assertEquals("\u00e9\ufffd", buffer.getString(1, 3, UTF_8));
            assertEquals(3, buffer.indexOf("\u20ac".getBytes(UTF_8)));
            assertEquals(text, buffer.readString(10, UTF_8));
            assertEquals(-1, buffer.indexOf((byte) 'a'));
            assertArrayEquals(
                    text.getBytes(UTF_16LE),
                    buffer.clear().writeString(text, UTF_16LE).toByteArray());
        }
    }

    @Test
    void dumpsTheReadableBytes() {
        try (Buffer buffer =
                pool.copyOf("-0123456789abcdef ~", UTF_8).writeShort(0x7fff).skipBytes(1)) {
            assertEquals("""
                    00000000  30 31 32 33 34 35 36 37 38 39 61 62 63 64 65 66  |0123456789abcdef|
                    00000010  20 7e 7f ff                                      | ~..|
                    """, buffer.hexDump());
            assertEquals("Buffer[readerIndex=1, writerIndex=21, capacity=64]", buffer.toString());
            assertEquals("", buffer.clear().hexDump());
        }
    }

    @ParameterizedTest
    @EnumSource(Kind.class)
    void streamsMoveItsIndices(Kind kind) throws IOException {
        try (Buffer buffer = make(kind, new byte[8]).clear()) {
            try (OutputStream out = buffer.asOutputStream();
                    InputStream in = buffer.asInputStream()) {
                out.write(0x1ff);
                out.write(new byte[] {0, 1, 2, 3, 4, 5}, 1, 4);
                assertEquals(5, in.available());
                assertEquals(0xff, in.read());
                assertEquals(List.of(0L, 1L), List.of(in.skip(-1), in.skip(1)));
                assertArrayEquals(new byte[] {2, 3, 4}, in.readAllBytes());
                assertEquals(List.of(-1, -1, 0), List.of(in.read(), in.read(new byte[1]), in.read(new byte[0])));
                assertEquals(0, in.skip(Long.MAX_VALUE));
            }
            assertEquals(5, buffer.readerIndex());
        }
    }

    @ParameterizedTest
    @EnumSource(Kind.class)
    void lentViewsCountWhatWasUsedAndThenLookEmpty(Kind kind) {
        var lent = new ArrayList<ByteBuffer>();
        try (Buffer buffer = make(kind, "abcdefghij").skipBytes(3).writerIndex(6)) {
            assertEquals(1, buffer.readWith(view -> {
                lent.add(view);
                assertEquals('d', view.get());
                assertThrows(ReadOnlyBufferException.class, () -> view.put((byte) 0));
            }));
            assertEquals(1, buffer.writeWith(4, view -> lent.add(view.put((byte) 'X'))));
            assertThrows(
                    IOException.class,
                    () -> buffer.writeWith(2, view -> {
                        lent.add(view.put((byte) 'Y'));
                        throw new IOException("expected");
                    }));
            assertEquals("efX", buffer.toString(UTF_8));
            assertEquals(List.of(0, 0, 0), lent.stream().map(ByteBuffer::limit).toList());
        }
    }
}
