package io.reactor.buffer;

import java.io.InputStream;
import java.io.OutputStream;
import java.util.Objects;

/** Stream views that move a buffer's own indices. */
final class BufferStreams {
    private BufferStreams() {}

    static InputStream input(Buffer buffer) {
        return new InputStream() {
            @Override
            public int read() {
                return buffer.isReadable() ? buffer.readUnsignedByte() : -1;
            }

            @Override
            public int read(byte[] target, int offset, int length) {
                Objects.checkFromIndexSize(offset, length, target.length);
                int count = Math.min(length, buffer.readableBytes());
                buffer.readBytes(target, offset, count);
                return count == 0 && length > 0 ? -1 : count;
            }

            @Override
            public long skip(long length) {
                int count = Math.clamp(length, 0, buffer.readableBytes());
                buffer.skipBytes(count);
                return count;
            }

            @Override
            public int available() {
                return buffer.readableBytes();
            }
        };
    }

    static OutputStream output(Buffer buffer) {
        return new OutputStream() {
            @Override
            public void write(int value) {
                buffer.writeByte(value);
            }

            @Override
            public void write(byte[] source, int offset, int length) {
                buffer.writeBytes(source, offset, length);
            }
        };
    }
}
