package io.reactor.natives.test;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.reactor.base.Future;
import io.reactor.base.Promise;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Bootstrap;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.spi.ApplicationProtocol;
import io.reactor.tls.TlsContext;
import io.reactor.tls.TlsContext.ClientAuth;
import io.reactor.tls.TlsHandler;
import io.reactor.tls.TlsSession;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.SocketAddress;
import java.nio.charset.StandardCharsets;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a handshake agrees on, and whom it refuses. */
class TlsHandshakeTest extends TlsContract {
    @ParameterizedTest
    @ValueSource(strings = {TLS_13, TLS_12})
    void bothSidesSeeTheSessionAndResumeIt(String protocol) throws Exception {
        var server = tlsEchoServer(serverSettings()
                .applicationProtocols("h2", "http/1.1")
                .clientAuth(ClientAuth.REQUIRED)
                .trust(Pki.root().certificate())
                .build());
        TlsContext client = clientSettings(Pki.client())
                .protocols(protocol)
                .applicationProtocols("http/1.1", "h2")
                .build();
        for (boolean resumed : new boolean[] {false, true, true}) {
            TlsSession seen = echoOnce(client.newHandler("localhost"), server.address());
            String suite = seen.cipherSuite();
            assertEquals(
                    new TlsSession(protocol, suite, List.of(Pki.localhost().leaf()), "localhost", "h2", resumed), seen);
            assertEquals(
                    new TlsSession(protocol, suite, List.of(Pki.client().leaf()), "localhost", "h2", resumed),
                    done(server.nextHandshake()));
        }
    }

    @ParameterizedTest
    @CsvSource({"h2,h2", ",''"})
    void laterHandlersLearnTheProtocolBeforeTheFirstByte(String offered, String expected) throws Exception {
        var recorder = new Recorder() {
            @Override
            public void channelActive(ChannelHandlerContext ctx) {
                Future<String> protocol = ctx.channel().attributes().get(ApplicationProtocol.KEY);
                events.add("negotiating: " + !protocol.isDone());
                protocol.addListener(agreed -> events.add("agreed: " + agreed.resultNow()));
            }
        };
        Channel listener = listen(
                server(serverSettings().applicationProtocols("h2").build().newHandler(), recorder, ECHO));
        String[] offers = Stream.ofNullable(offered).toArray(String[]::new);
        TlsHandler tls = clientSettings().applicationProtocols(offers).build().newHandler();
        done(client(tls).connect(listener.localAddress())).write(text("early"));
        recorder.awaitBytes(5);
        assertEquals(
                List.of("added", "registered", "negotiating: true", "agreed: " + expected, "read"), recorder.events);
        assertEquals(offered, done(tls.handshakeFuture()).applicationProtocol());
    }

    @Test
    void peersWithNothingInCommonAreToldSo() throws Exception {
        TlsContext server = serverSettings()
                .protocols(TLS_13)
                .cipherSuites("TLS_AES_128_GCM_SHA256")
                .applicationProtocols("h2")
                .build();
        assertRefused(
                server, clientSettings().applicationProtocols("smtp").build().newHandler(), "no_application_protocol");
        assertRefused(server, clientSettings().protocols(TLS_12).build().newHandler(), "protocol_version");
        assertRefused(
                server,
                clientSettings().cipherSuites("TLS_AES_256_GCM_SHA384").build().newHandler(),
                "handshake_failure");
    }

    @Test
    void aClientRefusesBadCertificatesAndSaysWhy() throws Exception {
        assertRefused(serverSettings(Pki.expired()).build(), clientHandler(), "has expired");
        assertRefused(serverSettings(Pki.selfSigned()).build(), clientHandler(), "not issued by a trusted authority");
        assertRefused(serverSettings(Pki.host("other.test")).build(), clientHandler(), "127.0.0.1");
        TlsContext client = clientSettings().build();
        assertRefused(
                serverSettings(Pki.host("other.test")).build(), client.newHandler("localhost"), "matching localhost");
        assertRefused(serverSettings(Pki.client()).build(), client.newHandler("localhost"), "key usage");
    }

    @Test
    void aDefaultClientTrustsNoPrivateAuthority() throws Exception {
        assertRefused(
                serverSettings().build(),
                TlsContext.forClient().engine(clientEngine()).build().newHandler(),
                "trusted authority");
    }

    @Test
    void anEmptyTrustStoreIsNamedAsTheCause() throws Exception {
        KeyStore empty = KeyStore.getInstance(KeyStore.getDefaultType());
        empty.load(null, null);
        var factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(empty);
        var settings = clientSettings().trust((X509TrustManager) factory.getTrustManagers()[0]);
        assertRefused(serverSettings().build(), settings.build().newHandler(), "the trust store is empty");
    }

    @Test
    void aSessionIsNotResumedUnderAnotherName() throws Exception {
        var server = tlsEchoServer(serverSettings().build());
        TlsContext client = clientSettings().build();
        echoOnce(client.newHandler("localhost"), server.address());
        TlsHandler other = client.newHandler("other.test");
        client(other).connect(server.address());
        assertFails(SSLHandshakeException.class, other.handshakeFuture(), "other.test");
    }

    @Test
    void theCallersOwnContextsAndManagersStillCheckTheName() throws Exception {
        TlsContext server =
                TlsContext.forServer(Pki.jdkContext(Pki.localhost())).build();
        var anyChain = new X509TrustManager() {
            @Override
            public void checkClientTrusted(X509Certificate[] chain, String authType) {}

            @Override
            public void checkServerTrusted(X509Certificate[] chain, String authType) {}

            @Override
            public X509Certificate[] getAcceptedIssuers() {
                return new X509Certificate[0];
            }
        };
        for (TlsContext.Builder settings : List.of(
                TlsContext.forClient(Pki.jdkContext(null)),
                TlsContext.forClient().trust(anyChain),
                clientSettings()
                        .engine(TlsContext.Engine.AUTO)
                        .provider(SSLContext.getDefault().getProvider()))) {
            echoOnce(settings.build().newHandler(), tlsEchoServer(server).address());
            assertRefused(server, settings.build().newHandler("other.test"), "other.test");
        }
    }

    @ParameterizedTest
    @CsvSource({"localhost,localhost", "localhost.,localhost", "LocalHost,localhost", "127.0.0.1,"})
    void sniIsTheNameWithoutAFinalDotAndNeverAnAddress(String name, String sni) throws Exception {
        var server = tlsEchoServer(serverSettings().build());
        assertEquals(
                sni,
                echoOnce(clientSettings().build().newHandler(name), server.address())
                        .serverName());
        assertEquals(sni, done(server.nextHandshake()).serverName());
    }

    @Test
    void theNameComesFromConnect() throws Exception {
        var server = tlsEchoServer(serverSettings().build());
        var named = new InetSocketAddress(
                InetAddress.getByAddress("localhost.", LOOPBACK.getAddress()), portOf(server.address()));
        assertEquals("localhost", echoOnce(clientHandler(), named).serverName());
        assertNull(echoOnce(clientHandler(), new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), named.getPort()))
                .serverName());
    }

    @Test
    void aClientWithNoNameToVerifyFails() throws Exception {
        TlsHandler late = clientHandler();
        Connection plain = connect(client());
        plain.channel().pipeline().addFirst(late);
        assertFails(SSLHandshakeException.class, late.handshakeFuture(), "no name to verify");
        plain.peer().expectEnd();
    }

    @Test
    void aTunnelMayRedirectTheConnectAndDelayTheStart() throws Exception {
        ServerSocket proxy = plainListener();
        var tunnel = new ChannelHandler() {
            @Override
            public void connect(
                    ChannelHandlerContext ctx, SocketAddress remote, SocketAddress local, Promise<Channel> promise) {
                ctx.connect(proxy.getLocalSocketAddress(), local, promise);
            }

            @Override
            public void channelActive(ChannelHandlerContext ctx) {
                ctx.write(text("CONNECT"));
            }

            @Override
            public void channelRead(ChannelHandlerContext ctx, Object message) {
                ((Buffer) message).release();
                ctx.fireChannelActive();
                ctx.pipeline().remove(this);
            }
        };
        TlsHandler tls = clientHandler();
        done(client(tunnel, tls).connect(InetSocketAddress.createUnresolved("localhost", 1)))
                .write(text("secret"));
        Peer plain = closeLater(new Peer(proxy.accept()));
        plain.expect("CONNECT");
        plain.send("!");
        asJdkServer(plain, TLS_13).expect("secret");
        assertEquals("localhost", done(tls.handshakeFuture()).serverName());
    }

    @Test
    void tlsRunsInsideTls() throws Exception {
        Channel listener = listen(server(
                serverHandler(), serverSettings(Pki.host("inner.test")).build().newHandler(), ECHO));
        var recorder = new Recorder();
        TlsHandler inner = clientSettings().build().newHandler("inner.test");
        done(client(clientHandler(), inner, recorder).connect(listener.localAddress()))
                .write(allocator.copyOf(noise(100 * KIB)));
        recorder.awaitBytes(100 * KIB);
        assertArrayEquals(noise(100 * KIB), recorder.input.toByteArray());
    }

    @Test
    void theCertificateIsChosenBySni() throws Exception {
        var server = tlsEchoServer(serverSettings(Pki.localhost(), Pki.host("*.b.test"), Pki.host("a.b.test"))
                .build());
        var expected = Map.of(
                "a.b.test", Pki.host("a.b.test"), "z.b.test", Pki.host("*.b.test"), "127.0.0.1", Pki.localhost());
        for (var each : expected.entrySet()) {
            TlsSession session = echoOnce(clientSettings().build().newHandler(each.getKey()), server.address());
            assertEquals(List.of(each.getValue().leaf()), session.peerCertificates());
        }
    }

    @Test
    void theCertificateIsChosenByTheTypeOfKeyThatTheClientCanUse() throws Exception {
        Pki.Issued rsa = Pki.rsa();
        var server = tlsEchoServer(serverSettings(Pki.localhost(), rsa).build());
        for (var each : Map.of("RSA", rsa, "ECDSA", Pki.localhost()).entrySet()) {
            TlsContext client = clientSettings()
                    .protocols(TLS_12)
                    .cipherSuites("TLS_ECDHE_" + each.getKey() + "_WITH_AES_128_GCM_SHA256")
                    .build();
            assertEquals(
                    List.of(each.getValue().leaf()),
                    echoOnce(client.newHandler(), server.address()).peerCertificates());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {TLS_13, TLS_12})
    void clientCertificatesAreOptionalOrRequiredButAlwaysChecked(String protocol) throws Exception {
        var settings = serverSettings().protocols(protocol).trust(Pki.root().certificate());
        var optional = tlsEchoServer(settings.clientAuth(ClientAuth.OPTIONAL).build());
        var required = tlsEchoServer(settings.clientAuth(ClientAuth.REQUIRED).build());
        echoOnce(clientHandler(), optional.address());
        assertEquals(List.of(), done(optional.nextHandshake()).peerCertificates());
        echoOnce(clientSettings(Pki.client()).build().newHandler(), optional.address());
        assertEquals(
                List.of(Pki.client().leaf()), done(optional.nextHandshake()).peerCertificates());

        client(clientSettings(Pki.selfSigned()).build().newHandler()).connect(optional.address());
        assertFails(SSLHandshakeException.class, optional.nextHandshake(), "trusted authority");
        var refused = new Recorder();
        client(clientHandler(), refused).connect(required.address());
        assertFails(SSLHandshakeException.class, required.nextHandshake(), "certificate");
        refused.assertLife("error");
    }

    @Test
    void reloadChangesNewConnectionsOnly() throws Exception {
        TlsContext context = serverSettings().build();
        var server = tlsEchoServer(context);
        Peer before = asJdkClient(dial(server.address()), TLS_13);
        TlsContext client = clientSettings().build();
        echoOnce(client.newHandler(), server.address());
        Pki.Issued renewed = Pki.localhost("renewed", Pki.EC, Pki.root());
        context.reload(renewed.identity());
        assertEquals(
                List.of(renewed.leaf()),
                echoOnce(client.newHandler(), server.address()).peerCertificates());
        before.expectEcho();
    }

    @Test
    void theCaseOfTheNameThatAClientSendsDoesNotMatter() throws Exception {
        var server = tlsEchoServer(
                serverSettings(Pki.localhost(), Pki.host("a.b.test")).build());
        SSLSocket socket = layer(Pki.jdkContext(null), dial(server.address()), true);
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setServerNames(List.of(new SNIHostName("A.B.Test".getBytes(StandardCharsets.US_ASCII))));
        socket.setSSLParameters(parameters);
        shakeHands(socket, TLS_13);
        assertEquals(Pki.host("a.b.test").leaf(), socket.getSession().getPeerCertificates()[0]);
    }

    @Test
    void aSessionIsKeptForEachPortOfAHost() throws Exception {
        TlsContext client = clientSettings().build();
        List<EchoServer> servers = List.of(
                tlsEchoServer(serverSettings().build()),
                tlsEchoServer(serverSettings().build()));
        for (boolean resumed : new boolean[] {false, true}) {
            for (EchoServer server : servers) {
                assertEquals(
                        resumed, echoOnce(client.newHandler(), server.address()).resumed());
            }
        }
    }

    private void assertRefused(TlsContext server, TlsHandler client, String reason) throws Exception {
        var echo = tlsEchoServer(server);
        var recorder = new Recorder();
        var written = new CompletableFuture<Future<Channel>>();
        new Bootstrap(loops)
                .pipeline(p ->
                        written.complete(p.addLast(client, recorder).channel().writeWithFuture(text("secret"))))
                .connect(echo.address());
        assertFails(SSLHandshakeException.class, client.handshakeFuture(), reason);
        assertFails(SSLHandshakeException.class, done(written), reason);
        assertFails(SSLException.class, echo.nextHandshake());
        recorder.assertLife("error");
    }
}
