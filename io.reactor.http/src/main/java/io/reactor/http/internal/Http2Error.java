package io.reactor.http.internal;

import java.io.Serial;
import java.util.List;

/** A fault of the peer that ends the whole connection, and the codes of RFC 9113 for all errors. */
public final class Http2Error extends Exception {
    public static final int NO_ERROR = 0;
    public static final int PROTOCOL_ERROR = 1;
    public static final int INTERNAL_ERROR = 2;
    public static final int FLOW_CONTROL_ERROR = 3;
    public static final int STREAM_CLOSED = 5;
    public static final int FRAME_SIZE_ERROR = 6;
    public static final int REFUSED_STREAM = 7;
    public static final int CANCEL = 8;
    public static final int COMPRESSION_ERROR = 9;
    public static final int ENHANCE_YOUR_CALM = 11;

    @Serial
    private static final long serialVersionUID = 1;

    private static final List<String> NAMES = List.of(
            "NO_ERROR",
            "PROTOCOL_ERROR",
            "INTERNAL_ERROR",
            "FLOW_CONTROL_ERROR",
            "SETTINGS_TIMEOUT",
            "STREAM_CLOSED",
            "FRAME_SIZE_ERROR",
            "REFUSED_STREAM",
            "CANCEL",
            "COMPRESSION_ERROR",
            "CONNECT_ERROR",
            "ENHANCE_YOUR_CALM",
            "INADEQUATE_SECURITY",
            "HTTP_1_1_REQUIRED");

    public final int code;
    public final String reason;

    public Http2Error(int code, String reason) {
        super(reason, null, false, false);
        this.code = code;
        this.reason = reason;
    }

    public static Http2Error protocol(String reason) {
        return new Http2Error(PROTOCOL_ERROR, reason);
    }

    public static Http2Error compression(String reason) {
        return new Http2Error(COMPRESSION_ERROR, reason);
    }

    public static Http2Error excess(String reason) {
        return new Http2Error(ENHANCE_YOUR_CALM, reason);
    }

    public static String nameOf(int code) {
        return code >= 0 && code < NAMES.size() ? NAMES.get(code) : "error 0x" + Integer.toHexString(code);
    }
}
