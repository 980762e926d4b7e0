package io.reactor.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ReadPause;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A client and a server, with the bytes between them, their pauses and the answers all coming at random moments. */
class ConversationTest {
    private static final int EXCHANGES = 6;

    private final ArrayDeque<Object> answers = new ArrayDeque<>();
    private final StringBuilder requestBody = new StringBuilder();
    private final List<String> responses = new ArrayList<>();
    private final StringBuilder responseBody = new StringBuilder();
    private Random random;

    @Test
    void everyBodyComesBackInOrder() {
        for (int seed = 0; seed < 150; seed++) {
            converse(seed, false);
        }
    }

    @Test
    void aConversationThatIsCutLeaksNothingAndDeliversNoWrongBody() {
        for (int seed = 0; seed < 400; seed++) {
            converse(seed, true);
        }
    }

    private void converse(int seed, boolean cuts) {
        random = new Random(seed);
        answers.clear();
        responses.clear();
        requestBody.setLength(0);
        responseBody.setLength(0);
        var serverCodec =
                HttpServerCodec.builder().streamIf(_ -> random.nextBoolean()).compression(true);
        var clientCodec =
                HttpClientCodec.builder().streamIf(_ -> random.nextBoolean()).buildHttp1();
        try (var server = Connection.server(serverCodec, ChannelHandler.onRead(this::serve));
                var client = new Connection(clientCodec, ChannelHandler.onRead(this::collect))) {
            List<String> bodies = IntStream.range(0, EXCHANGES)
                    .mapToObj(i -> ("body " + i).repeat(random.nextInt(3) * 150))
                    .toList();
            bodies.forEach(body ->
                    client.write(messagesOf(HttpRequest.of("POST", "/"), body).toArray()));
            List<Side> sides = List.of(new Side(client, server), new Side(server, client));
            int cutAt = cuts ? random.nextInt(150) : -1;
            for (int step = 0; step < (cuts ? cutAt + 50 : 10_000) && responses.size() < EXCHANGES; step++) {
                Side side = sides.get(random.nextInt(2));
                if (step == cutAt) {
                    side.cut();
                } else if (!answers.isEmpty() && server.channel.isOpen() && random.nextBoolean()) {
                    answer(server.channel);
                } else {
                    side.step();
                }
            }
            assertEquals(cuts ? bodies.subList(0, responses.size()) : bodies, responses, "seed " + seed);
            sides.forEach(side -> side.near.errors.removeIf(error -> cuts && error instanceof IOException));
        }
    }

    private void serve(ChannelHandlerContext ctx, Object message) {
        if (gather(message, requestBody)) {
            answers.addAll(messagesOf(HttpResponse.text(200, ""), requestBody.toString()));
            requestBody.setLength(0);
            while (!answers.isEmpty() && random.nextBoolean()) {
                answer(ctx.channel());
            }
        }
    }

    private void collect(ChannelHandlerContext ctx, Object message) {
        if (message instanceof HttpResponse response && response.status() != 200) {
            ctx.close();
        } else if (gather(message, responseBody)) {
            responses.add(responseBody.toString());
            responseBody.setLength(0);
        }
    }

    private void answer(Channel channel) {
        Object next = answers.removeFirst();
        channel.write(next instanceof String text ? channel.allocator().copyOf(text.getBytes(UTF_8)) : next);
    }

    private List<Object> messagesOf(HttpMessage head, String body) {
        int cut = random.nextInt(body.length() + 1);
        if (random.nextBoolean()) {
            head.header("Content-Length", Integer.toString(body.length()));
        }
        return random.nextBoolean()
                ? List.of(head.body(body))
                : List.of(head.streamed(), body.substring(0, cut), body.substring(cut), HttpEnd.of());
    }

    /** Returns whether the body is complete. */
    private static boolean gather(Object message, StringBuilder body) {
        if (message instanceof Buffer piece) {
            body.append(piece.toString(UTF_8));
        } else if (message instanceof HttpMessage whole && !whole.isStreamed()) {
            body.append(whole.bodyText());
            return true;
        }
        return message instanceof HttpEnd;
    }

    /** One of the two, and the bytes on their way to it. */
    private final class Side {
        final Connection near;
        private final Connection far;
        private final StringBuilder inFlight = new StringBuilder();
        private ReadPause pause;
        private boolean ended;

        Side(Connection near, Connection far) {
            this.near = near;
            this.far = far;
        }

        void step() {
            inFlight.append(far.sent());
            int length = Math.min(inFlight.length(), 1 + random.nextInt(random.nextBoolean() ? 50 : 3000));
            if (length > 0 && !ended && random.nextBoolean()) {
                near.peerSends(inFlight.substring(0, length));
                inFlight.delete(0, length);
            } else if (pause == null) {
                pause = near.channel.pauseReads();
            } else if (random.nextBoolean()) {
                pause.readOne();
            } else {
                pause.resume();
                pause = null;
            }
        }

        void cut() {
            switch (random.nextInt(4)) {
                case 0 -> near.channel.abort();
                case 1 -> near.channel.close();
                case 2 -> near.drain();
                default -> {
                    ended = true;
                    near.embedded.endInput();
                }
            }
        }
    }
}
