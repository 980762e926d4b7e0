package io.reactor.http.internal.http2;

import static io.reactor.http.internal.http2.Http2Peer.POST;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelPipeline;
import io.reactor.http.HttpRequest;
import io.reactor.http.HttpResponse;
import io.reactor.http.HttpServerCodec;
import io.reactor.http.internal.Http2Error;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The limits on the bodies that a server reads whole. */
class Http2BodiesTest {
    private static final int BODY_BYTES = 15 << 20;

    private final List<HttpRequest> waiting = new ArrayList<>();
    private final Http2Peer peer = Http2Peer.ofServer(HttpServerCodec.builder());

    @AfterEach
    void checkLeaks() {
        waiting.forEach(HttpRequest::close);
        peer.close();
    }

    @Test
    void bodiesThatWaitForTheApplicationCountEvenAfterAReset() {
        for (int id = 1; id <= 7; id += 2) {
            upload(id);
            peer.reset(id, Http2Error.CANCEL);
        }
        upload(9);
        assertTrue(waiting.size() >= 3 && waiting.size() <= 4, waiting::toString);
        assertTrue(peer.frames().stream().anyMatch(frame -> frame.startsWith("HEADERS 9 :status=503")));
    }

    @Test
    void aBodyStopsCountingWhenItIsReleasedOrAnswered() {
        upload(1);
        upload(3);
        upload(5);
        waiting.getFirst().release();
        peer.streams.get(1).writeAll(HttpResponse.of(204));
        upload(7);
        upload(9);
        assertEquals(5, waiting.size());
    }

    @Test
    void aTrickleGets408() {
        peer.headers(1, POST, false);
        for (int i = 0; i < 2; i++) {
            peer.pass(30);
            peer.data(1, 1, false);
        }
        assertTrue(peer.frames().getFirst().startsWith("HEADERS 1 :status=408"));
    }

    @Test
    void emptyFramesDoNotKeepABodyAlive() {
        peer.headers(1, POST, false);
        for (int i = 0; i < 3; i++) {
            peer.pass(25);
            peer.data(1, 0, false);
        }
        assertTrue(peer.frames().getFirst().startsWith("HEADERS 1 :status=408"));
    }

    /** The request is kept, as it would be in an executor's queue. */
    private void upload(int id) {
        peer.headers(id, POST, false);
        ChannelPipeline pipeline = peer.streams.getLast().channel.pipeline();
        pipeline.addBefore(
                pipeline.names().getLast(),
                "queue",
                ChannelHandler.onRead(HttpRequest.class, (_, request) -> waiting.add(request.keep())));
        peer.data(id, BODY_BYTES, true);
    }
}
