package io.reactor.benchmarks.load;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Locale;

/** Reads one HTTP/1.1 response as it arrives, with a length or in chunks, and throws unless it is a 200 with this body. */
final class ResponseCheck {
    private static final String LENGTH_FIELD = "content-length: ";

    private final ByteBuffer body;
    private final StringBuilder line = new StringBuilder();
    private Part part = Part.STATUS;
    private boolean chunked;
    private int dataLeft;
    private int checkedBytes;

    private enum Part {
        STATUS,
        FIELD,
        CHUNK_SIZE,
        DATA,
        CHUNK_END,
        LAST_LINE,
        DONE
    }

    ResponseCheck(ByteBuffer body) {
        this.body = body;
    }

    /** Takes all of the input, and returns whether the response is whole. */
    boolean take(ByteBuffer input) throws IOException {
        while (input.hasRemaining()) {
            require(part != Part.DONE, "bytes after its end");
            if (part == Part.DATA) {
                takeData(input);
            } else if (line.append((char) input.get()).charAt(line.length() - 1) == '\n') {
                part = after(line.toString().strip().toLowerCase(Locale.ROOT));
                line.setLength(0);
            }
        }
        require(part != Part.DONE || checkedBytes == body.capacity(), "a short body");
        return part == Part.DONE;
    }

    private void takeData(ByteBuffer input) throws IOException {
        int count = Math.min(dataLeft, input.remaining());
        require(
                count <= body.capacity() - checkedBytes
                        && input.slice(input.position(), count).mismatch(body.slice(checkedBytes, count)) < 0,
                "another body");
        input.position(input.position() + count);
        checkedBytes += count;
        dataLeft -= count;
        if (dataLeft == 0) {
            part = chunked ? Part.CHUNK_END : Part.DONE;
        }
    }

    private Part after(String text) throws IOException {
        return switch (part) {
            case STATUS -> {
                require(text.startsWith("http/1.1 200 "), text);
                yield Part.FIELD;
            }
            case FIELD -> afterField(text);
            case CHUNK_SIZE -> {
                dataLeft = Integer.parseInt(text, 16);
                yield dataLeft == 0 ? Part.LAST_LINE : Part.DATA;
            }
            default -> {
                require(text.isEmpty(), "a chunk that runs over");
                yield part == Part.CHUNK_END ? Part.CHUNK_SIZE : Part.DONE;
            }
        };
    }

    private Part afterField(String field) {
        if (field.isEmpty()) {
            return chunked ? Part.CHUNK_SIZE : dataLeft > 0 ? Part.DATA : Part.DONE;
        }
        chunked |= field.equals("transfer-encoding: chunked");
        if (field.startsWith(LENGTH_FIELD)) {
            dataLeft = Integer.parseInt(field.substring(LENGTH_FIELD.length()));
        }
        return Part.FIELD;
    }

    private static void require(boolean right, String otherwise) throws IOException {
        if (!right) {
            throw new IOException("Wrong reply: " + otherwise);
        }
    }
}
