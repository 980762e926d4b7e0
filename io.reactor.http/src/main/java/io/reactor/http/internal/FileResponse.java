package io.reactor.http.internal;

import io.reactor.channel.spi.NamedFile;
import io.reactor.http.HttpEnd;
import io.reactor.http.HttpHeaders;
import io.reactor.http.HttpRequest;
import io.reactor.http.HttpResponse;
import java.net.URLConnection;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Answers a GET or HEAD of one file, with RFC 9110's conditions and ranges. */
public final class FileResponse {
    private static final Pattern ONE_RANGE = Pattern.compile("bytes=([0-9]*)-([0-9]*)", Pattern.CASE_INSENSITIVE);

    private final HttpHeaders request;
    private final NamedFile file;
    private final long size;
    private final Instant modified;
    private final String tag;

    private FileResponse(HttpHeaders request, NamedFile file) {
        var attributes = file.attributes();
        this.request = request;
        this.file = file;
        size = attributes.size();
        modified = Collections.min(List.of(attributes.lastModifiedTime().toInstant(), Instant.now()))
                .truncatedTo(ChronoUnit.SECONDS);
        tag = "\"" + Long.toHexString(attributes.lastModifiedTime().to(TimeUnit.NANOSECONDS)) + "-"
                + Long.toHexString(size) + "\"";
    }

    /** Returns the messages to write. The name gives the type. */
    public static List<Object> of(HttpRequest request, NamedFile file, String name) {
        return new FileResponse(request.headers(), file).answer(request.method().equals("GET"), typeOf(name));
    }

    private List<Object> answer(boolean isGet, String type) {
        if (hasChanged()) {
            return List.of(HttpResponse.of(412));
        }
        if (isCached()) {
            return List.of(HttpResponse.of(304).header(Names.ETAG, tag));
        }
        Range range = isGet ? requestedRange() : null;
        if (range == null) {
            return send(HttpResponse.of(200), type, new Range(0, size));
        }
        if (range.length() <= 0) {
            return List.of(HttpResponse.of(416).header(Names.CONTENT_RANGE, "bytes */" + size));
        }
        String sent = "bytes " + range.start + "-" + (range.end - 1) + "/" + size;
        return send(HttpResponse.of(206).header(Names.CONTENT_RANGE, sent), type, range);
    }

    private List<Object> send(HttpResponse head, String type, Range range) {
        head.streamed()
                .header(Names.CONTENT_TYPE, type)
                .header(Names.CONTENT_LENGTH, Long.toString(range.length()))
                .header("Last-Modified", HttpDate.format(modified))
                .header(Names.ETAG, tag)
                .header(Names.ACCEPT_RANGES, "bytes")
                .header("X-Content-Type-Options", "nosniff");
        return List.of(head, file.transfer(range.start, range.length()), HttpEnd.of());
    }

    private boolean hasChanged() {
        if (request.contains("If-Match")) {
            return request.getElements("If-Match").stream().noneMatch(each -> each.equals("*") || each.equals(tag));
        }
        Instant since = HttpDate.parse(request.get("If-Unmodified-Since"));
        return since != null && modified.isAfter(since);
    }

    private boolean isCached() {
        if (request.contains("If-None-Match")) {
            return request.getElements("If-None-Match").stream().anyMatch(Set.of("*", tag, "W/" + tag)::contains);
        }
        Instant since = HttpDate.parse(request.get("If-Modified-Since"));
        return since != null && !modified.isAfter(since);
    }

    /** Returns null for the whole file, which is also a correct answer to several ranges, or to one that is malformed. */
    private @Nullable Range requestedRange() {
        String condition = request.get("If-Range");
        if (condition != null && !condition.equals(tag) && !modified.equals(HttpDate.parse(condition))) {
            return null;
        }
        Matcher range = ONE_RANGE.matcher(String.join(",", request.getAll(Names.RANGE)));
        if (!range.matches() || size == 0) {
            return null;
        }
        String first = range.group(1);
        String last = range.group(2);
        if (first.isEmpty()) {
            return last.isEmpty() ? null : new Range(size - Math.min(number(last), size), size);
        }
        long lastByte = last.isEmpty() ? Long.MAX_VALUE : number(last);
        return lastByte < number(first) ? null : new Range(number(first), Math.min(lastByte, size - 1) + 1);
    }

    private static long number(String digits) {
        try {
            return Long.parseLong(digits);
        } catch (NumberFormatException _) {
            return Long.MAX_VALUE;
        }
    }

    private static String typeOf(String name) {
        int dot = name.lastIndexOf('.');
        String extension = dot < 0 ? "" : name.substring(dot + 1).toLowerCase(Locale.ROOT);
        String type = switch (extension) {
            case "js", "mjs" -> "text/javascript";
            case "woff", "woff2", "ttf", "otf" -> "font/" + extension;
            case "ico" -> "image/x-icon";
            case "avif" -> "image/avif";
            default ->
                Objects.requireNonNullElse(
                        URLConnection.guessContentTypeFromName("file." + extension), "application/octet-stream");
        };
        return type.startsWith("text/") ? type + "; charset=utf-8" : type;
    }

    private record Range(long start, long end) {
        long length() {
            return end - start;
        }
    }
}
