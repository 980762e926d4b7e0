package io.reactor.http.internal.exchange;

import io.reactor.buffer.Buffer;
import io.reactor.buffer.BufferAllocator;
import io.reactor.codec.Compression;
import io.reactor.codec.internal.Compressor;
import io.reactor.http.HttpHeaders;
import io.reactor.http.HttpMessage;
import io.reactor.http.internal.Fields;
import io.reactor.http.internal.Names;
import io.reactor.http.internal.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Chooses between gzip, deflate and neither, and keeps a response's headers true to the choice. */
final class ContentCoding {
    static final String ACCEPTED = "gzip, deflate";

    private static final int MIN_BYTES = 1024;
    private static final int DEFAULT_LEVEL = -1;
    private static final Pattern COMPRESSIBLE =
            Pattern.compile("text/.*|.*[/+](json|xml)|application/(javascript|wasm|x-ndjson)");
    private static final Pattern WEIGHT = Pattern.compile("[^;]*;[ \t]*[qQ]=(0(\\.[0-9]{0,3})?|1(\\.0{0,3})?)");

    private ContentCoding() {}

    /**
     * Returns the coding for a response with a body, or null, and sets its headers to match.
     *
     * @param length of the plain body, or {@link Fields#NO_LENGTH}
     */
    static @Nullable Compression negotiate(List<String> accepted, HttpHeaders response, long length) {
        if ((length != Fields.NO_LENGTH && length < MIN_BYTES) || !mayCompress(response)) {
            return null;
        }
        if (!response.containsToken("Vary", Names.ACCEPT_ENCODING)) {
            response.add("Vary", Names.ACCEPT_ENCODING);
        }
        double gzip = weightOf("gzip", accepted);
        double deflate = weightOf("deflate", accepted);
        double best = Math.max(gzip, deflate);
        if (best == 0 || best < weightOf("identity", accepted)) {
            return null;
        }
        response.remove(Names.CONTENT_LENGTH).add(Names.CONTENT_ENCODING, gzip == best ? "gzip" : "deflate");
        String tag = response.get(Names.ETAG);
        if (tag != null && !tag.startsWith("W/")) {
            // A strong tag promises the same bytes.
            response.set(Names.ETAG, "W/" + tag);
        }
        return gzip == best ? Compression.GZIP : Compression.ZLIB;
    }

    /** Returns the coding to undo, or null, and sets the headers to what the decoded body has. */
    static @Nullable Compression takeCoding(HttpHeaders response) {
        List<String> codings = response.getElements(Names.CONTENT_ENCODING);
        Compression coding = switch (codings.size() == 1 ? codings.getFirst().toLowerCase(Locale.ROOT) : "") {
            case "gzip", "x-gzip" -> Compression.GZIP;
            case "deflate" -> Compression.ZLIB;
            default -> null;
        };
        if (coding != null) {
            response.remove(Names.CONTENT_ENCODING).remove(Names.CONTENT_LENGTH);
        }
        return coding;
    }

    static Compressor compressor(Compression coding) {
        return new Compressor(coding, DEFAULT_LEVEL);
    }

    static void compressWhole(HttpMessage message, Compression coding, BufferAllocator allocator) {
        var pieces = new ArrayList<Buffer>();
        try (Compressor compressor = compressor(coding);
                Buffer plain = message.body().share()) {
            for (Buffer piece; (piece = compressor.compress(plain, allocator)) != null; ) {
                pieces.add(piece);
            }
            pieces.add(compressor.finish(allocator));
            message.body(Buffer.composite(pieces.toArray(Buffer[]::new)));
        } finally {
            pieces.forEach(Buffer::close);
        }
    }

    /** Ranges count the bytes as they are sent, so what offers them stays as it is. */
    private static boolean mayCompress(HttpHeaders response) {
        return !response.contains(Names.CONTENT_ENCODING)
                && !response.contains(Names.CONTENT_RANGE)
                && !response.containsToken(Names.ACCEPT_RANGES, "bytes")
                && !response.containsToken("Cache-Control", "no-transform")
                && COMPRESSIBLE
                        .matcher(Syntax.withoutParameters(response.get(Names.CONTENT_TYPE)))
                        .matches();
    }

    private static double weightOf(String coding, List<String> accepted) {
        double ofOthers = 0;
        for (String element : accepted) {
            String name = Syntax.withoutParameters(element);
            if (name.equals(coding)) {
                return weightIn(element);
            }
            if (name.equals("*")) {
                ofOthers = weightIn(element);
            }
        }
        return ofOthers;
    }

    private static double weightIn(String element) {
        var weight = WEIGHT.matcher(element);
        return weight.matches() ? Double.parseDouble(weight.group(1)) : element.contains(";") ? 0 : 1;
    }
}
