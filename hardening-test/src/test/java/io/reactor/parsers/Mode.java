package io.reactor.parsers;

import io.reactor.http.HttpClientCodec;
import io.reactor.http.HttpCodecBuilder;
import io.reactor.http.HttpServerCodec;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/** How a codec of the HTTP family is set up. */
enum Mode {
    /** Messages are gathered, under limits that are out of the way. */
    WHOLE,
    /** Messages come in pieces, and compression is on. */
    STREAMED,
    /** Messages are gathered and compression is on, under limits that short input can reach. */
    TIGHT;

    static Arbitrary<Mode> roomy() {
        return Arbitraries.of(WHOLE, STREAMED);
    }

    int limit(int whenTight) {
        return this == TIGHT ? whenTight : 1 << 20;
    }

    HttpServerCodec.Builder server() {
        return limited(HttpServerCodec.builder())
                .streamIf(_ -> this == STREAMED)
                .compression(this != WHOLE);
    }

    HttpClientCodec.Builder client() {
        return limited(HttpClientCodec.builder())
                .streamIf(_ -> this == STREAMED)
                .interimResponses(this == STREAMED);
    }

    private <B extends HttpCodecBuilder<B>> B limited(B codec) {
        codec.maxLineBytes(limit(60))
                .maxHeadBytes(limit(400))
                .maxHeaders(limit(6))
                .maxBodyBytes(limit(50));
        return this == TIGHT ? codec.maxConcurrentStreams(2) : codec;
    }
}
