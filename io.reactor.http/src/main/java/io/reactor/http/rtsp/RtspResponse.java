package io.reactor.http.rtsp;

import io.reactor.http.internal.Fields;
import io.reactor.http.internal.Statuses;
import java.util.List;

/** A response. Its {@link #sequence()} is that of its request. */
public final class RtspResponse extends RtspMessage {
    private static final List<String> ECHOED = List.of(SEQUENCE, "Timestamp");

    private final int status;
    private final String reason;

    RtspResponse(int status, String reason, Fields fields) {
        super(fields);
        this.status = status;
        this.reason = reason;
    }

    /**
     * Returns a response without a body, which repeats the request's {@code CSeq} and {@code Timestamp}.
     *
     * @throws IllegalArgumentException if the status is not from 100 to 999
     */
    public static RtspResponse to(RtspRequest request, int status) {
        return echoing(request.fields, status);
    }

    static RtspResponse echoing(Fields request, int status) {
        Statuses.check(status);
        var fields = new Fields();
        for (String name : ECHOED) {
            String value = request.get(name);
            if (value != null) {
                fields.add(name, value);
            }
        }
        return new RtspResponse(status, usualReason(status), fields);
    }

    /** Returns the status code. */
    public int status() {
        return status;
    }

    /** Returns the phrase that arrived with the status, or the usual one for a response that was made here. */
    public String reason() {
        return reason;
    }

    @Override
    public RtspResponse header(String name, String value) {
        return (RtspResponse) super.header(name, value);
    }

    @Override
    public RtspResponse body(String type, byte[] content) {
        return (RtspResponse) super.body(type, content);
    }

    @Override
    public RtspResponse body(String type, String text) {
        return (RtspResponse) super.body(type, text);
    }

    @Override
    public String toString() {
        return VERSION + " " + status + " " + reason;
    }

    @Override
    boolean mayHaveBody() {
        return status >= 200 && status != 204 && status != 304;
    }

    private static String usualReason(int status) {
        return switch (status) {
            case 250 -> "Low on Storage Space";
            case 451 -> "Parameter Not Understood";
            case 452 -> "Conference Not Found";
            case 453 -> "Not Enough Bandwidth";
            case 454 -> "Session Not Found";
            case 455 -> "Method Not Valid in This State";
            case 456 -> "Header Field Not Valid for Resource";
            case 457 -> "Invalid Range";
            case 458 -> "Parameter Is Read-Only";
            case 459 -> "Aggregate Operation Not Allowed";
            case 460 -> "Only Aggregate Operation Allowed";
            case 461 -> "Unsupported Transport";
            case 462 -> "Destination Unreachable";
            case 505 -> "RTSP Version Not Supported";
            case 551 -> "Option Not Supported";
            default -> Statuses.reason(status);
        };
    }
}
