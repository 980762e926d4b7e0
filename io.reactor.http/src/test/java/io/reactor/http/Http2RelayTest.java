package io.reactor.http;

import static org.junit.jupiter.api.Assertions.*;

import io.reactor.channel.Bootstrap;
import io.reactor.channel.ChannelPool;
import java.io.IOException;
import java.net.SocketException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an HTTP/1.1 origin gets of HTTP/2 requests that it could read in another way than the relay. */
class Http2RelayTest extends RawNetwork {
    private static final String POST = ":method=POST|:scheme=http|:authority=h|:path=/";
    private static final String RELAYED = "POST / HTTP/1.1\r\nhost: h\r\n";
    private static final int END_STREAM = 1;
    private static final int END_HEADERS = 4;

    private RawPeer client;

    @BeforeEach
    void connectToProxy() throws Exception {
        var origins = new Bootstrap(loops)
                .pipeline(pipeline -> pipeline.addLast(HttpRelay.clientCodec().buildHttp1()));
        ChannelPool pool =
                ChannelPool.builder(origins, listenerAddress).maxConnections(1).build();
        serve(pipeline ->
                pipeline.addLast(HttpRelay.serverCodec().build(exchange -> exchange.addLast(HttpRelay.to(pool)))));
        client = client("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n");
        frame(4, 0, 0, "");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                ":method=GET /x HTTP/1.1|:scheme=http|:authority=h|:path=/",
                ":method=GET|:scheme=http|:authority=h|:path=/x HTTP/1.0",
                ":method=GET|:scheme=http|:authority=h|:path=/x#/",
                ":method=GET|:scheme=http|:authority=h|:path=*",
                ":method=GET|:scheme=http|:authority=a@h|:path=/x",
                ":method=GET|:scheme=http|:authority=h/x|:path=/x",
                ":method=GET|:scheme=http|:path=/x",
                ":method=PRI|:scheme=http|:authority=h|:path=*",
                POST + "|host=other|host=h",
                POST + "|a=b\r\ntransfer-encoding: chunked",
                POST + "|transfer-encoding =chunked",
                POST + "|content-length=+0",
                POST + "|content-length=0, 0",
                POST + "|upgrade=h2c"
            })
    void anAmbiguousHeadDoesNotPass(String fields) throws Exception {
        headers(1, fields, END_STREAM);
        headers(3, POST + "|last=yes", END_STREAM);
        accept().expectHead(RELAYED + "last: yes\r\nContent-Length: 0\r\n\r\n");
    }

    @Test
    void whatExceedsTheDeclaredLengthDoesNotPass() throws Exception {
        headers(1, POST + "|content-length=2", 0);
        frame(0, 0, 1, "a");
        RawPeer origin =
                accept().expectHead(RELAYED + "content-length: 2\r\n\r\n").expect("a");
        frame(0, END_STREAM, 1, "bGET /x HTTP/1.1\r\nHost: h\r\n\r\n");
        assertThrows(SocketException.class, origin.socket().getInputStream()::read);
    }

    @Test
    void aBodyThatIsResetHasNoLastChunk() throws Exception {
        headers(1, POST, 0);
        frame(0, 0, 1, "a");
        RawPeer origin = accept().expectHead(RELAYED + "Transfer-Encoding: chunked\r\n\r\n")
                .expect("1\r\na\r\n");
        frame(3, 0, 1, "\0\0\0\0");
        assertThrows(SocketException.class, origin.socket().getInputStream()::read);
    }

    @Test
    void trailersCannotFrameOrRoute() throws Exception {
        headers(1, POST, 0);
        headers(1, "content-length=5|host=other|sum=0", END_STREAM);
        accept().expectHead(RELAYED + "Transfer-Encoding: chunked\r\n\r\n").expect("0\r\nsum: 0\r\n\r\n");
    }

    private void headers(int id, String fields, int flags) throws IOException {
        var block = new StringBuilder();
        for (String field : fields.split("\\|", -1)) {
            block.append('\0');
            for (String part : field.split("=", 2)) {
                block.append((char) part.length()).append(part);
            }
        }
        frame(1, END_HEADERS | flags, id, block.toString());
    }

    private void frame(int type, int flags, int id, String payload) throws IOException {
        client.send("\0\0" + (char) payload.length() + (char) type + (char) flags + "\0\0\0" + (char) id + payload);
    }
}
