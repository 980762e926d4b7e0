package io.reactor.parsers;

class WebSocketServerTest extends WebSocketContract {
    WebSocketServerTest() {
        super(true);
    }
}
