package io.reactor.buffer;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs seeded operations, some of them out of range, on a buffer and on a plain array. */
class BufferModelTest extends AllocatorFixture {
    private final Random random = new Random(1);
    private final byte[] model = new byte[1 << 14];
    private Buffer buffer;
    private int reader;
    private int writer;

    @ParameterizedTest
    @EnumSource(Kind.class)
    void agreesWithAnArray(Kind kind) {
        List<Runnable> operations = List.of(
                this::write,
                this::write,
                this::read,
                this::set,
                this::get,
                this::moveIndex,
                this::search,
                this::compactBesideAView);
        for (int round = 0; round < 60; round++) {
            byte[] initial = someBytes(round * 5);
            System.arraycopy(initial, 0, model, 0, initial.length);
            reader = 0;
            writer = initial.length;
            buffer = make(kind, initial);
            for (int step = 0; step < 150; step++) {
                operations.get(random.nextInt(operations.size())).run();
                if (step > 100 && random.nextInt(10) == 0) {
                    replaceWithDerived();
                }
                assertEquals(List.of(reader, writer), List.of(buffer.readerIndex(), buffer.writerIndex()));
                assertArrayEquals(range(reader, writer - reader), buffer.toByteArray());
                assertTrue(writer <= buffer.capacity() && buffer.capacity() <= buffer.maxCapacity());
            }
            buffer.release();
        }
    }

    private void write() {
        int way = random.nextInt(6);
        byte[] bytes = someBytes(way == 0 ? Long.BYTES : random.nextInt(70));
        var source = ByteBuffer.wrap(bytes);
        try (Buffer other = make(anyKind(), bytes)) {
            attempt(bytes.length <= buffer.maxCapacity() - writer, () -> {
                switch (way) {
                    case 0 -> buffer.writeLong(source.getLong());
                    case 1 -> buffer.writeBytes(bytes);
                    case 2 -> buffer.writeBytes(source);
                    case 3, 4 -> buffer.writeBytes(other);
                    default ->
                        buffer.writeWith(bytes.length, view -> {
                            while (view.hasRemaining()) {
                                view.put(source.get());
                            }
                        });
                }
                System.arraycopy(bytes, 0, model, writer, bytes.length);
                writer += bytes.length;
                assertTrue(way == 1 || !source.hasRemaining() || !other.isReadable(), "The source did not move");
            });
        }
    }

    private void read() {
        var target = ByteBuffer.allocate(random.nextInt(30));
        int length = target.capacity();
        attempt(length <= writer - reader, () -> {
            switch (random.nextInt(3)) {
                case 0 -> buffer.readBytes(target.array());
                case 1 -> assertEquals(length, readInto(target));
                default -> {
                    try (Buffer slice = buffer.readSlice(length)) {
                        slice.readWith(target::put);
                    }
                }
            }
            assertArrayEquals(range(reader, length), target.array());
            reader += length;
        });
    }

    private int readInto(ByteBuffer target) {
        buffer.readBytes(target);
        return target.position();
    }

    private void set() {
        int index = anyIndex();
        byte[] bytes = someBytes(random.nextInt(20) + 2);
        attempt(isWritten(index, bytes.length - 2), () -> {
            buffer.setBytes(index, bytes, 1, bytes.length - 2);
            System.arraycopy(bytes, 1, model, index, bytes.length - 2);
        });
    }

    private void get() {
        int index = anyIndex();
        var bytes = new byte[random.nextInt(20)];
        attempt(isWritten(index, bytes.length), () -> {
            buffer.getBytes(index, bytes, 0, bytes.length);
            assertArrayEquals(range(index, bytes.length), bytes);
        });
        attempt(isWritten(index, Integer.BYTES), () -> {
            int actual = buffer.getInt(index);
            assertEquals(ByteBuffer.wrap(model).getInt(index), actual);
        });
    }

    private void moveIndex() {
        int index = anyIndex();
        if (random.nextBoolean()) {
            attempt(isWritten(index, 0), () -> {
                buffer.readerIndex(index);
                reader = index;
            });
        } else {
            attempt(index >= reader && index <= writer, () -> {
                buffer.writerIndex(index);
                writer = index;
            });
        }
    }

    private void search() {
        int from = anyIndex();
        int to = anyIndex();
        byte[] sequence = someBytes(random.nextInt(4));
        attempt(isWritten(from, to - from), () -> {
            int found =
                    sequence.length == 1 ? buffer.indexOf(sequence[0], from, to) : buffer.indexOf(sequence, from, to);
            IntStream matches = IntStream.rangeClosed(from, to - sequence.length)
                    .filter(at -> Arrays.equals(sequence, range(at, sequence.length)));
            assertEquals(matches.findFirst().orElse(-1), found);
        });
        byte[] readable = range(reader, writer - reader);
        boolean differs = readable.length > 0 && random.nextBoolean();
        if (differs) {
            readable[random.nextInt(readable.length)]++;
        }
        try (Buffer other = make(anyKind(), readable)) {
            assertEquals(!differs, buffer.contentEquals(other));
        }
    }

    private void compactBesideAView() {
        try (Buffer view =
                random.nextBoolean() ? buffer.slice(0, writer) : make(Kind.WRAPPED_ARRAY, range(0, writer))) {
            buffer.compact();
            assertArrayEquals(range(0, writer), view.toByteArray());
        }
        System.arraycopy(model, reader, model, 0, writer - reader);
        writer -= reader;
        reader = 0;
    }

    private void replaceWithDerived() {
        int length = writer - reader;
        try (Buffer old = buffer) {
            buffer = switch (random.nextInt(4)) {
                case 0 -> old.copy();
                case 1 -> old.slice(reader, length);
                case 2 -> old.share().compact();
                default -> Buffer.composite(old.readSlice(length / 2), old.share());
            };
        }
        System.arraycopy(model, reader, model, 0, length);
        reader = 0;
        writer = length;
    }

    private static void attempt(boolean inRange, Runnable operation) {
        if (inRange) {
            operation.run();
        } else {
            assertTrue(assertThrows(IndexOutOfBoundsException.class, operation::run)
                    .getMessage()
                    .startsWith("Cannot"));
        }
    }

    private boolean isWritten(int index, int length) {
        return index >= 0 && length >= 0 && index + length <= writer;
    }

    private byte[] range(int index, int length) {
        return Arrays.copyOfRange(model, index, index + length);
    }

    private int anyIndex() {
        return random.nextInt(-2, writer + 3);
    }

    private Kind anyKind() {
        return KINDS.get(random.nextInt(KINDS.size()));
    }

    /** Few distinct values, so that searches find something, and those that word-wise search could confuse. */
    private byte[] someBytes(int length) {
        byte[] values = {0, 1, 0x7f, (byte) 0x80, (byte) 0x81, -1};
        var bytes = new byte[length];
        for (int i = 0; i < length; i++) {
            bytes[i] = values[random.nextInt(values.length)];
        }
        return bytes;
    }
}
