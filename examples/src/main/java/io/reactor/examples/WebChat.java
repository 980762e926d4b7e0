package io.reactor.examples;

import io.reactor.channel.ChannelGroup;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ChannelPipeline;
import io.reactor.channel.TypedHandler;
import io.reactor.http.HttpRequest;
import io.reactor.http.HttpResponse;
import io.reactor.http.websocket.WebSocketClose;
import io.reactor.http.websocket.WebSocketMessage;
import io.reactor.http.websocket.WebSocketOpen;
import io.reactor.http.websocket.WebSocketServerCodec;
import java.util.function.Consumer;
import picocli.CommandLine.Command;

/** A chat room for browsers: the page and its WebSocket share one port. */
@Command(name = "web-chat", description = "Serves a chat page at /, and sends each of its messages to everyone.")
final class WebChat extends StreamServer {
    private static final int MAX_MESSAGE_BYTES = 4096;

    private static final String PAGE = """
            <!DOCTYPE html>
            <html lang="en">
            <title>Chat</title>
            <ul id="log"></ul>
            <form id="form"><input id="line" aria-label="Message" maxlength="1000" autocomplete="off" disabled></form>
            <p id="state">Connecting</p>
            <script>
              const [log, form, line, state] = ["log", "form", "line", "state"].map(id => document.getElementById(id));
              const socket = new WebSocket(location.origin.replace("http", "ws") + "/room");
              socket.onopen = () => { state.textContent = "Connected"; line.disabled = false; line.focus(); };
              socket.onclose = event => { state.textContent = "Closed: " + event.code; line.disabled = true; };
              // As text, never as HTML: anyone may have written it.
              socket.onmessage = event => log.appendChild(document.createElement("li")).textContent = event.data;
              form.onsubmit = event => { event.preventDefault(); socket.send(line.value); line.value = ""; };
            </script>
            </html>
            """;

    private final ChannelGroup room = new ChannelGroup();

    @Override
    Consumer<ChannelPipeline> childPipeline() {
        var codec = WebSocketServerCodec.builder().path("/room").maxMessageBytes(MAX_MESSAGE_BYTES);
        ChannelHandler page = ChannelHandler.onRead(HttpRequest.class, WebChat::servePage);
        return pipeline -> pipeline.addLast(codec.build(), page, new Member());
    }

    private static void servePage(ChannelHandlerContext ctx, HttpRequest request) {
        if (request.path().equals("/")) {
            ctx.write(HttpResponse.of(200)
                    .header("Content-Type", "text/html; charset=utf-8")
                    .body(PAGE));
        } else {
            ctx.fireChannelRead(request);
        }
    }

    private final class Member extends TypedHandler<WebSocketMessage> {
        Member() {
            super(WebSocketMessage.class);
        }

        @Override
        public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
            if (event instanceof WebSocketOpen) {
                room.add(ctx.channel());
            }
            ctx.fireUserEventTriggered(event);
        }

        @Override
        protected void messageReceived(ChannelHandlerContext ctx, WebSocketMessage message) {
            if (message.isText()) {
                room.broadcast(message);
            } else {
                ctx.write(new WebSocketClose(WebSocketClose.UNSUPPORTED_DATA, "Text only"));
            }
        }
    }
}
