package io.reactor.buffer;

import java.util.HexFormat;

/** Formats bytes for people, sixteen to a row. */
final class HexDump {
    private static final int ROW_BYTES = 16;
    private static final HexFormat HEX = HexFormat.ofDelimiter(" ");

    private HexDump() {}

    static String of(Buffer buffer) {
        byte[] bytes = buffer.toByteArray();
        var dump = new StringBuilder();
        for (int start = 0; start < bytes.length; start += ROW_BYTES) {
            int end = Math.min(start + ROW_BYTES, bytes.length);
            dump.append(HEX.toHexDigits(start)).append("  ").append(HEX.formatHex(bytes, start, end));
            dump.repeat("   ", ROW_BYTES - (end - start)).append("  |");
            for (int i = start; i < end; i++) {
                dump.append(bytes[i] >= ' ' && bytes[i] <= '~' ? (char) bytes[i] : '.');
            }
            dump.append("|\n");
        }
        return dump.toString();
    }
}
