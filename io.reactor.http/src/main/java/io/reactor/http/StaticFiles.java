package io.reactor.http;

import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.TypedHandler;
import io.reactor.channel.spi.NamedFile;
import io.reactor.http.internal.FileResponse;
import io.reactor.http.internal.Statuses;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Answers every request that reaches it with a file from under one directory, or with 404. Put it last, and have your own
 * handlers pass on what they do not answer. One instance can serve all channels.
 *
 * <p>It answers {@code GET} and {@code HEAD}, with one byte range if asked, and obeys the conditional headers. A path that
 * ends in a slash stands for {@code index.html} there. Names that begin with a dot, other than {@code .well-known}, are
 * not served, nor is anything that a link leads to outside the directory, even a link that is made during the request. Files are looked up off the loop,
 * and sent as a {@link io.reactor.channel.Transfer}.
 */
public final class StaticFiles extends TypedHandler<HttpRequest> {
    private static final String INDEX = "index.html";

    private final Path root;

    private StaticFiles(Path root) {
        super(HttpRequest.class);
        this.root = root;
    }

    /**
     * Returns a handler for the files under the directory. It blocks.
     *
     * @throws IOException if that is not a directory that can be listed
     */
    public static StaticFiles of(Path directory) throws IOException {
        if (!Files.isDirectory(directory) || !Files.isReadable(directory)) {
            throw new IOException(directory + " is not a directory that can be listed");
        }
        return new StaticFiles(directory.toRealPath());
    }

    @Override
    public boolean isSharable() {
        return true;
    }

    @Override
    protected void messageReceived(ChannelHandlerContext ctx, HttpRequest request) {
        if (!request.method().equals("GET") && !request.method().equals("HEAD")) {
            ctx.write(Statuses.refusal(405).header("Allow", "GET, HEAD"));
            return;
        }
        Thread.startVirtualThread(() -> {
            try {
                answer(request).forEach(ctx::write);
            } catch (RuntimeException e) {
                ctx.fireExceptionCaught(e);
            }
        });
    }

    /** Every refusal is the same 404, so that a client cannot learn what exists outside. */
    private List<Object> answer(HttpRequest request) {
        try {
            List<String> segments = request.pathSegments();
            Path named = resolve(segments);
            if (named != null) {
                boolean lacksSlash = !segments.getLast().isEmpty() && Files.isDirectory(named);
                NamedFile file = NamedFile.under(root, lacksSlash ? named.resolve(INDEX) : named);
                if (Files.isReadable(file.path())) {
                    return lacksSlash
                            ? List.of(HttpResponse.of(301).header("Location", withFinalSlash(request)))
                            : FileResponse.of(request, file, named.getFileName().toString());
                }
            }
        } catch (IOException | InvalidPathException _) {
            // Not there, or gone since.
        }
        return List.of(Statuses.refusal(404));
    }

    private @Nullable Path resolve(List<String> segments) {
        int firstEmpty = segments.indexOf("");
        if (firstEmpty >= 0 && firstEmpty < segments.size() - 1) {
            // Or //private would be a way around an earlier handler that guards /private.
            return null;
        }
        Path path = root;
        for (String segment : segments) {
            boolean hidden = segment.startsWith(".") && !segment.equals(".well-known");
            if (hidden || segment.contains("/") || segment.contains("\\")) {
                return null;
            }
            path = path.resolve(segment);
        }
        return segments.isEmpty() ? null : segments.getLast().isEmpty() ? path.resolve(INDEX) : path;
    }

    /** The address is relative, so it is right under any prefix, and cannot name another host. */
    private static String withFinalSlash(HttpRequest request) {
        String path = request.path();
        int query = request.target().indexOf('?');
        return "." + path.substring(path.lastIndexOf('/')) + "/"
                + (query < 0 ? "" : request.target().substring(query));
    }
}
