package io.reactor.parsers;

import static io.reactor.parsers.Bytes.ascii;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.channel.testing.EmbeddedChannel;
import io.reactor.tls.TestKey;
import io.reactor.tls.TlsContext;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;

/** A server's view of a client's first flight: our record layer, and what we read of a hello for each engine. */
class TlsRecordsTest extends ParserContract<TlsContext.Engine> {
    private static final String HANDSHAKE_RECORD = "\26\3\3";
    private static final int RECORD_HEADER_BYTES = 5;

    private static final Map<TlsContext.Engine, TlsContext> SERVERS = servers();

    @Override
    protected List<TlsContext.Engine> setups() {
        return SERVERS.keySet().stream().sorted().toList();
    }

    @Override
    protected Arbitrary<Sample<TlsContext.Engine>> samples() {
        return Combinators.combine(
                        Arbitraries.of(setups()),
                        Arbitraries.of("TLSv1.3", "TLSv1.2"),
                        Arbitraries.of("localhost", "a.example", "127.0.0.1"),
                        Arbitraries.integers().between(40, 600))
                .as((engine, version, name, recordBytes) -> new Sample<>(
                        engine, inRecords(hello(version, name, List.of("h2")), recordBytes), List.of("answered")));
    }

    @Override
    protected Outcome parse(TlsContext.Engine engine, Feed feed) {
        var transcript =
                new Transcript(error -> error instanceof SSLException || error instanceof ClosedChannelException);
        Outcome outcome = transcript.run(
                server -> {
                    feed.sendTo(server);
                    if (Bytes.text(Bytes.sentBy(server)).startsWith(HANDSHAKE_RECORD)) {
                        transcript.messages.add("answered");
                    }
                },
                SERVERS.get(engine).newHandler());
        // An answer is not sent if what spoils the handshake comes in the same read.
        return outcome.refusal() == null ? outcome : Outcome.refused(outcome.refusal());
    }

    @Override
    protected List<Shape<TlsContext.Engine>> shapes() {
        var shapes = new ArrayList<Shape<TlsContext.Engine>>();
        for (TlsContext.Engine engine : setups()) {
            shapes.add(new Shape<>("a long hello for " + engine, engine, size -> inRecords(longHello(size), 1 << 14)));
        }
        return shapes;
    }

    @Example
    void aHandshakeInTooManyRecordsIsRefused() {
        String hello = longHello(20_000);
        for (TlsContext.Engine engine : setups()) {
            assertNull(parse(engine, Feed.whole(inRecords(hello, 5))).refusal());
            String refusal = String.valueOf(
                    parse(engine, Feed.whole(inRecords(hello, 1))).refusal());
            assertTrue(refusal.contains("more than 512 TLS records"), refusal);
        }
    }

    @Example
    void aWrongVersionIsRefusedAlsoBehindAGoodRecordInTheSameRead() {
        int recordBytes = 100;
        for (TlsContext.Engine engine : setups()) {
            byte[] records = inRecords(hello("TLSv1.2", "localhost", List.of("h2")), recordBytes);
            records[RECORD_HEADER_BYTES + recordBytes + 1] = 4;
            String refusal = String.valueOf(parse(engine, Feed.whole(records)).refusal());
            assertTrue(refusal.contains("something other than TLS"), refusal);
        }
    }

    /** The JDK takes hellos of up to 32 KiB. */
    private static String longHello(int size) {
        Stream<String> unknown = IntStream.range(0, size / 100).mapToObj("p%06d"::formatted);
        return hello(
                "TLSv1.3", "localhost", Stream.concat(unknown, Stream.of("h2")).toList());
    }

    private static String hello(String version, String serverName, List<String> applicationProtocols) {
        TlsContext client = TlsContext.forClient()
                .engine(TlsContext.Engine.JDK)
                .trust(List.of(TestKey.EC.certificate()))
                .protocols(version)
                .applicationProtocols(applicationProtocols.toArray(String[]::new))
                .handshakeExecutor(Runnable::run)
                .build();
        try (var embedded =
                new EmbeddedChannel(client.newHandler(serverName), new Transcript(_ -> true).errorTaker())) {
            var hello = new StringBuilder();
            for (var records = ByteBuffer.wrap(Bytes.sentBy(embedded)); records.hasRemaining(); ) {
                var body = new byte[records.getShort(records.position() + HANDSHAKE_RECORD.length())];
                records.position(records.position() + RECORD_HEADER_BYTES).get(body);
                hello.append(Bytes.text(body));
            }
            return hello.toString();
        }
    }

    private static byte[] inRecords(String hello, int mostBytes) {
        var records = new StringBuilder();
        for (int at = 0; at < hello.length(); at += mostBytes) {
            int length = Math.min(mostBytes, hello.length() - at);
            records.append(HANDSHAKE_RECORD)
                    .append((char) (length >> Byte.SIZE))
                    .append((char) (length & 0xff));
            records.append(hello, at, at + length);
        }
        return ascii(records.toString());
    }

    private static Map<TlsContext.Engine, TlsContext> servers() {
        Supplier<TlsContext.Builder> settings =
                () -> TlsContext.forServer(TestKey.EC.identity(), TestKey.ED25519.identity())
                        .applicationProtocols("h2")
                        .handshakeExecutor(Runnable::run);
        TlsContext best = settings.get().build();
        if (Boolean.parseBoolean(System.getenv("CI"))) {
            assertEquals(TlsContext.Engine.OPENSSL, best.engine(), best.engineReason());
        }
        var servers = new HashMap<>(Map.of(best.engine(), best));
        servers.put(
                TlsContext.Engine.JDK,
                settings.get().engine(TlsContext.Engine.JDK).build());
        return servers;
    }
}
