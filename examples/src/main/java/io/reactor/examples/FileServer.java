package io.reactor.examples;

import io.reactor.base.Future;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ChannelPipeline;
import io.reactor.channel.ReadPause;
import io.reactor.channel.Transfer;
import io.reactor.channel.TypedHandler;
import io.reactor.codec.CodecException;
import io.reactor.codec.DelimitedFrames;
import io.reactor.codec.Strings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Sends files straight from the system's cache to the socket. */
@Command(
        name = "file-server",
        description = {
            "Sends the files under a directory.",
            "A request is a relative path in UTF-8, on a line that ends in LF or CRLF. The reply is the line "
                    + "'OK <size>' and then that many bytes, or the line 'ERROR <reason>'. Replies come in order. "
                    + "A line that is not UTF-8, or is over 4096 bytes, also ends the connection.",
            "Symbolic links are followed only to files under the directory. A path is checked just before it is "
                    + "opened, so do not serve a directory that untrusted users can change."
        })
final class FileServer extends StreamServer {
    private static final int MAX_LINE_BYTES = 4096;

    @Option(names = "--root", paramLabel = "DIR", required = true, description = "The directory to serve.")
    @Nullable
    Path root;

    @Override
    Consumer<ChannelPipeline> childPipeline() throws IOException {
        var directory = new ServedDirectory(Objects.requireNonNull(root));
        return pipeline -> {
            var unframed = new Unframed();
            pipeline.addLast(
                    unframed,
                    DelimitedFrames.lines(MAX_LINE_BYTES),
                    Strings.frames(StandardCharsets.UTF_8),
                    new Requests(directory, unframed));
        };
    }

    /** A place to write from that is past the line codec, which would make lines of a file's bytes. */
    private static final class Unframed extends ChannelHandler {
        private @Nullable ChannelHandlerContext place;

        @Override
        public void handlerAdded(ChannelHandlerContext ctx) {
            place = ctx;
        }

        Future<Channel> send(Transfer file) {
            return Objects.requireNonNull(place).writeWithFuture(file);
        }
    }

    /** Answers one request at a time, which keeps replies in order and bounds what a client can queue. */
    private static final class Requests extends TypedHandler<String> {
        /** Backslashes, and whatever could break a line or steer a terminal. */
        private static final Pattern UNPRINTABLE = Pattern.compile("[\\\\\\p{C}\\p{Zl}\\p{Zp}]");

        private final ServedDirectory directory;
        private final Unframed unframed;

        Requests(ServedDirectory directory, Unframed unframed) {
            super(String.class);
            this.directory = directory;
            this.unframed = unframed;
        }

        @Override
        protected void messageReceived(ChannelHandlerContext ctx, String path) {
            ReadPause pause = ctx.pauseReads();
            Thread.startVirtualThread(() -> {
                Transfer file = directory.find(path); // It may wait for a disk, which a loop must not.
                ctx.eventLoop().execute(() -> reply(ctx, path, file, pause));
            });
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
            if (cause instanceof CodecException) {
                ctx.write("ERROR " + cause.getMessage());
                ctx.close();
            } else {
                ctx.fireExceptionCaught(cause);
            }
        }

        private void reply(ChannelHandlerContext ctx, String path, @Nullable Transfer file, ReadPause pause) {
            if (file == null) {
                ctx.write("ERROR No such file: " + printable(path));
                pause.resume();
                return;
            }
            ctx.write("OK " + file.length());
            unframed.send(file).addListener(sent -> {
                if (sent.isSuccess()) {
                    pause.resume();
                } else {
                    ctx.fireExceptionCaught(Objects.requireNonNull(sent.cause()));
                }
            });
        }

        private static String printable(String text) {
            return UNPRINTABLE
                    .matcher(text)
                    .replaceAll(found ->
                            "\\\\u{" + Integer.toHexString(found.group().codePointAt(0)) + "}");
        }
    }
}
