package io.reactor.examples;

import io.reactor.channel.ChannelPipeline;
import io.reactor.examples.resp.KeyValueService;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A protocol of one's own, in full. Its codec and handler are in the package {@code resp}. */
@Command(
        name = "resp",
        description = {
            "Keeps keys and values in memory, for Redis clients: redis-cli -p 9000.",
            "It knows PING, ECHO, GET, MGET, SET (with no options), MSET, INCR, INCRBY, DECR, DEL, EXISTS, DBSIZE and QUIT.",
            "Try: redis-benchmark -p 9000 -P 16 -t ping,set,get,incr,mset"
        })
final class Resp extends StreamServer {
    @Option(
            names = "--max-memory",
            paramLabel = "BYTES",
            description = "The most that the store may hold (default: a quarter of the heap).")
    long maxMemoryBytes = Runtime.getRuntime().maxMemory() / 4;

    @Override
    Consumer<ChannelPipeline> childPipeline() {
        return new KeyValueService(maxMemoryBytes)::serve;
    }
}
