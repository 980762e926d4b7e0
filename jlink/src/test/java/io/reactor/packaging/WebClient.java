package io.reactor.packaging;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.security.KeyStore;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Gives the web server a key, and talks to it with the JDK's client. */
final class WebClient {
    private static final String PASSWORD = "for-tests";

    private final Path keyFile;
    private final SSLContext trusting = SSLContext.getInstance("TLS");

    WebClient(Path folder) throws Exception {
        keyFile = folder.resolve("key.p12");
        new Command(Command.JDK.resolve("bin/keytool"), "-genkeypair", "-keyalg", "EC", "-dname", "CN=test")
                .with("-ext", "san=ip:127.0.0.1", "-keystore", keyFile, "-storepass", PASSWORD)
                .run();
        var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(KeyStore.getInstance(keyFile.toFile(), PASSWORD.toCharArray()));
        trusting.init(null, trust.getTrustManagers(), null);
    }

    Server start(Command web) throws IOException {
        return new Server(web.with(0, 0, keyFile).environment("KEY_PASSWORD", PASSWORD));
    }

    /** Outside CI the system may have no OpenSSL 3. */
    void expectNative(Server server) throws Exception {
        assertEquals("epoll", greet(server, "http"));
        String engine = greet(server, "https");
        if (Boolean.parseBoolean(System.getenv("CI"))) {
            assertEquals("OPENSSL", engine);
        }
    }

    void expectPureJava(Server server) throws Exception {
        assertEquals("nio", greet(server, "http"));
        assertEquals("JDK", greet(server, "https"));
    }

    /** Returns what the server's next listener is using. */
    private String greet(Server server, String scheme) throws Exception {
        Server.Listener listener = server.nextListener();
        var request = HttpRequest.newBuilder(URI.create(scheme + "://127.0.0.1:" + listener.port() + "/here"));
        try (var client = HttpClient.newBuilder().sslContext(trusting).build()) {
            var response = client.send(request.build(), HttpResponse.BodyHandlers.ofString());
            assertEquals("Hello from /here", response.body());
        }
        return listener.using();
    }
}
