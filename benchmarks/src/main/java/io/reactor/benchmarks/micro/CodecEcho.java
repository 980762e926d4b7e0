package io.reactor.benchmarks.micro;

import java.io.IOException;
import java.net.SocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.TearDown;

/**
 * Feeds reads to the pipeline of a connected channel. Its last handler writes each message back, and its first counts
 * the bytes and drops them, so that neither the outbound queue nor the kernel is measured.
 *
 * @param <L> the library's loop
 */
public abstract class CodecEcho<L extends Loop> {
    private static final int RESPONSE_BYTES = 115;
    private static final int RTSP_RESPONSE_BYTES = 31;
    private static final int READS_PER_TASK = 64;
    private static final int TASKS_TO_RESUME = 1000;

    long writtenBytes;
    long fieldCharacters;

    private @Nullable ServerSocketChannel peer;
    private List<byte[]> round = List.of();

    abstract void connect(L loop, SocketAddress address, CodecLoad.Codec codec) throws InterruptedException;

    /** Copies the bytes to a pooled buffer, as a socket would, passes that on and flushes. */
    abstract void receive(byte[] bytes);

    @TearDown
    public void disconnect() throws IOException {
        if (peer != null) {
            peer.close();
        }
    }

    final void echo(L loop, CodecLoad load, int messages) throws IOException, InterruptedException, ExecutionException {
        if (peer == null) {
            peer = PipelineHop.Hops.listen();
            connect(loop, peer.getLocalAddress(), load.codec);
            List<byte[]> reads = load.reads();
            round = reads.subList(1, reads.size());
            loop.run(() -> receive(reads.getFirst()));
        }
        int rounds = messages / load.messagesPerRead / round.size();
        writtenBytes = 0;
        var fed = new CompletableFuture<Boolean>();
        loop.executor().execute(() -> feed(loop, 0, rounds * round.size(), fed));
        fed.get();
        long plainBytes = (long) messages * load.messageBytes;
        for (int i = 0; i < TASKS_TO_RESUME && load.codec == CodecLoad.Codec.GUNZIP && writtenBytes < plainBytes; i++) {
            loop.run(() -> {});
        }
        check(load, plainBytes, rounds);
    }

    /** In several tasks, since an inflater pauses now and then to let its loop do other work. */
    private void feed(L loop, int from, int reads, CompletableFuture<Boolean> fed) {
        int to = Math.min(from + READS_PER_TASK, reads);
        for (int i = from; i < to; i++) {
            receive(round.get(i % round.size()));
        }
        loop.executor().execute(to < reads ? () -> feed(loop, to, reads, fed) : () -> fed.complete(true));
    }

    private void check(CodecLoad load, long plainBytes, int rounds) {
        boolean right = switch (load.codec) {
            case GZIP, DEFLATED_WEBSOCKET -> writtenBytes > plainBytes / 10 && writtenBytes < plainBytes;
            case GUNZIP -> writtenBytes == plainBytes;
            case HTTP -> writtenBytes == plainBytes / load.messageBytes * RESPONSE_BYTES && fieldCharacters > 0;
            case RTSP -> writtenBytes == plainBytes / load.messageBytes * RTSP_RESPONSE_BYTES;
            case PROTOBUF, LINES -> writtenBytes == (long) rounds * round.size() * round.getFirst().length;
        };
        if (!right) {
            throw new IllegalStateException(load + " wrote " + writtenBytes + " bytes for messages of " + plainBytes);
        }
    }
}
