package io.reactor.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.reactor.channel.Bootstrap;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.EventLoopGroup;
import io.reactor.channel.TypedHandler;
import io.reactor.http.websocket.WebSocketClientCodec;
import io.reactor.http.websocket.WebSocketClose;
import io.reactor.http.websocket.WebSocketMessage;
import io.reactor.tls.TlsContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WebSocketExamplesTest {
    private static Chromium browser;

    @BeforeAll
    @Timeout(600)
    static void start() throws Exception {
        ExamplesTest.build();
        browser = Chromium.start(Files.createTempDirectory(Path.of("target").toAbsolutePath(), "chromium"));
    }

    @AfterAll
    static void stop() {
        if (browser != null) {
            browser.close();
        }
    }

    @Test
    void wsEchoesCompressedMessagesToItsOwnOriginOnly() throws Exception {
        try (var ws = Example.start("", "ws --port 0 --threads 1 --compress")) {
            int port = ws.awaitListening().port();
            String conversation = """
                    new Promise(done => {
                      const socket = new WebSocket('ws://127.0.0.1:%d/');
                      const noise = Array.from({length: 300000}, (_, i) => i * i %% 9973).join();
                      const sent = ['', 'a', 'añ€😀'.repeat(200000), noise, new TextEncoder().encode(noise), 'a', ''];
                      let same = 0, count = 0;
                      socket.binaryType = 'arraybuffer';
                      socket.onopen = () => sent.forEach(message => socket.send(message));
                      socket.onmessage = ({data}) => {
                        const expected = sent[count++];
                        same += typeof expected == 'string' ? data === expected : new TextDecoder().decode(data) === noise;
                        if (count == sent.length) socket.close(4000, 'bye');
                      };
                      socket.onclose = end => done([socket.extensions, same, end.code, end.reason, end.wasClean].join());
                    })""".formatted(port);
            assertEquals(
                    "permessage-deflate,7,4000,bye,true", browser.open(port).run(conversation));
            try (var other = Example.start("", "ws --port 0 --threads 1")) {
                assertEquals(
                        ",0,1006,,false",
                        browser.open(other.awaitListening().port()).run(conversation));
            }
        }
    }

    @Test
    void wsWorksOverTls(@TempDir Path folder) throws Exception {
        Path certificate = folder.resolve("cert.pem");
        String command =
                "openssl req -x509 -newkey ed25519 -nodes -subj /CN=ws -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem";
        assertEquals(
                0,
                new ProcessBuilder(command.split(" ", -1))
                        .directory(folder.toFile())
                        .start()
                        .waitFor());
        TlsContext tls = TlsContext.forClient().trust(certificate).build();
        var seen = new CopyOnWriteArrayList<Object>();
        var noting = new TypedHandler<>(WebSocketMessage.class) {
            @Override
            protected void messageReceived(ChannelHandlerContext ctx, WebSocketMessage message) {
                seen.add(message.text());
            }

            @Override
            public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
                if (event instanceof WebSocketClose) {
                    seen.add(event);
                }
            }
        };
        try (var ws = Example.start("", "ws --port 0 --cert " + certificate + " --key " + folder.resolve("key.pem"));
                var loops = EventLoopGroup.create(1)) {
            Channel client = new Bootstrap(loops)
                    .pipeline(pipeline -> pipeline.addLast(tls.newHandler(), WebSocketClientCodec.create("/"), noting))
                    .connect("127.0.0.1", ws.awaitListening().port())
                    .await();
            List<Object> sent = List.of("short", "long".repeat(100_000), new WebSocketClose(4000, "bye"));
            sent.forEach(client::write);
            assertNull(client.closeFuture().await().closeCause());
            assertEquals(sent, seen);
        }
    }

    @Test
    void chatShowsMarkupAsTextToEveryoneAndSaysGoodbye() throws Exception {
        try (var chat = Example.start("", "web-chat --port 0 --threads 2")) {
            int port = chat.awaitListening().port();
            List<Chromium.Tab> tabs = List.of(browser.open(port), browser.open(port));
            for (Chromium.Tab tab : tabs) {
                tab.waitUntil("document.getElementById('state')?.textContent == 'Connected'");
            }
            String markup = "'<b>bold</b> &amp; ñ😀'";
            tabs.getFirst().run("line.value = " + markup + "; form.requestSubmit(); 'sent'");
            for (Chromium.Tab tab : tabs) {
                tab.waitUntil("log.children.length == 1");
                assertEquals(
                        "true,0",
                        tab.run("[log.textContent == " + markup + ", log.firstChild.children.length].join()"));
            }
            tabs.getFirst().run("socket.send(new Uint8Array(1)); 'sent'");
            tabs.getFirst().waitUntil("state.textContent == 'Closed: 1003'");
            chat.terminate();
            tabs.getLast().waitUntil("state.textContent == 'Closed: 1001'");
            assertEquals("", chat.awaitExit().output());
        }
    }
}
