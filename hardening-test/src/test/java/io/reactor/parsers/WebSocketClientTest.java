package io.reactor.parsers;

class WebSocketClientTest extends WebSocketContract {
    WebSocketClientTest() {
        super(false);
    }
}
