package io.reactor.http;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.ReferenceCounted;
import io.reactor.buffer.Buffer;
import io.reactor.http.rtsp.InterleavedFrame;
import io.reactor.http.rtsp.RtspCodec;
import java.nio.channels.ClosedChannelException;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** A write to a channel that has closed fails and is released, whichever codec is in the way. */
@ParameterizedClass
@ValueSource(booleans = {false, true})
class LateWriteTest {
    @Parameter
    boolean aborts;

    @Test
    void throughAServersCodec() {
        try (var server = Connection.server()) {
            server.peerSends(Connection.GET);
            assertFailsAfterTheEnd(server, body -> HttpResponse.of(200).body(body));
        }
    }

    @Test
    void throughAClientsCodec() {
        try (var client = new Connection(Connection.plainClient().buildHttp1())) {
            assertFailsAfterTheEnd(
                    client,
                    body -> HttpRequest.of("PUT", "/").header("Host", "h").body(body));
        }
    }

    @Test
    void throughRtspsCodec() {
        try (var connection = new Connection(RtspCodec.create())) {
            assertFailsAfterTheEnd(connection, body -> InterleavedFrame.of(0, body));
        }
    }

    private void assertFailsAfterTheEnd(Connection connection, Function<Buffer, ReferenceCounted> message) {
        var _ = aborts ? connection.channel.abort() : connection.channel.close();
        ReferenceCounted late = message.apply(connection.bytes("late"));
        assertInstanceOf(ClosedChannelException.class, connection.refusalOf(late));
        assertTrue(late.isReleased());
        assertFalse(connection.sent().contains("late"));
    }
}
