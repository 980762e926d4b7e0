package io.reactor.http.internal.http2;

import static io.reactor.http.internal.http2.Frames.*;
import static io.reactor.http.internal.http2.Http2Peer.*;
import static org.junit.jupiter.api.Assertions.*;

import io.reactor.channel.Channel;
import io.reactor.http.HttpEnd;
import io.reactor.http.HttpResponse;
import io.reactor.http.StreamResetException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A server's streams that last long: on slow or full connections, and after HTTP/2 is done with them. */
class Http2EnduranceTest {
    private static final String HEAD = ":method=HEAD :scheme=http :authority=h :path=/";

    private final Http2Peer peer = Http2Peer.ofStreamingServer(INITIAL_WINDOW_SIZE, 1 << 30);

    @AfterEach
    void checkLeaks() {
        peer.close();
    }

    @Test
    void aStreamIsNotStalledWhileItsFullConnectionMoves() {
        Http2Peer.Application download = beginDownload(2 << 20);
        for (int i = 0; i < 6; i++) {
            peer.pass(20);
            peer.embedded.setOutboundCredit(1);
        }
        assertNull(download.error);
        peer.embedded.setOutboundCredit(Long.MAX_VALUE);
        assertTrue(peer.frames().getLast().matches("DATA 1 \\d+ END"));
    }

    @Test
    void aStreamEndsWithAFullConnectionThatStandsStill() {
        Http2Peer.Application download = beginDownload(2 << 20);
        peer.pass(61);
        assertInstanceOf(SocketTimeoutException.class, peer.takeError());
        assertInstanceOf(StreamResetException.class, download.error);
    }

    @Test
    void aClientThatReadsMayPingThroughoutADownloadThatKeepsTheConnectionFull() {
        beginDownload(24 << 20);
        byte[] ping = frameOf(PING, 0, 0, new byte[8]);
        byte[] pings = join(Collections.nCopies(400, ping).toArray(byte[][]::new));
        for (int i = 0; i < 30; i++) {
            assertFalse(peer.connection.isWritable());
            peer.send(pings);
            peer.pass(4);
            peer.embedded.setOutboundCredit(40);
        }
        peer.embedded.setOutboundCredit(Long.MAX_VALUE);
        assertEquals(12_000, Collections.frequency(peer.frames(), "PING ACK 0"));
    }

    @Test
    void anEndlessResponseToHeadEndsWithItsConnection() {
        Channel events = answerHeadWithoutEnd(1);
        peer.expect("HEADERS 1 :status=200 END");
        peer.connection.abort();
        peer.embedded.runPendingTasks();
        assertTrue(events.closeFuture().isDone());
    }

    @Test
    void finishedStreamsWhoseChannelsStayOpenAreLimited() {
        for (int id = 1; id < 2000; id += 2) {
            answerHeadWithoutEnd(id);
        }
        peer.frames();
        peer.headers(2001, HEAD, true);
        peer.expect("RST 2001 REFUSED_STREAM");
        peer.streams.getFirst().writeAll(HttpEnd.of());
        peer.headers(2003, HEAD, true);
        assertEquals(1001, peer.streams.size());
    }

    @Test
    void aStreamThatCrossesTheWarningOfADrainIsToldOfIt() {
        peer.connection.drain(Duration.ofHours(1));
        peer.headers(1, GET, true);
        assertEquals(List.of("GET / HTTP/2", "DRAIN"), peer.streams.getFirst().events);
    }

    private Http2Peer.Application beginDownload(int bytes) {
        peer.grant(0, 1 << 30);
        peer.embedded.setOutboundCredit(0);
        peer.headers(1, GET, true);
        Http2Peer.Application download = peer.streams.getFirst();
        download.writeAll(HttpResponse.of(200).body(peer.bytes(bytes)));
        return download;
    }

    private Channel answerHeadWithoutEnd(int id) {
        peer.headers(id, HEAD, true);
        peer.streams.getLast().writeAll(HttpResponse.of(200).streamed(), peer.bytes(5));
        return peer.streams.getLast().channel;
    }
}
