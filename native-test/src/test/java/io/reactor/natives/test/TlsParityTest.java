package io.reactor.natives.test;

import static io.reactor.natives.test.Contract.assertMentions;
import static io.reactor.natives.test.TlsContract.TLS_12;
import static io.reactor.natives.test.TlsContract.TLS_13;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.Future;
import io.reactor.buffer.Buffer;
import io.reactor.tls.TlsContext;
import io.reactor.tls.TlsContext.Engine;
import io.reactor.tls.TlsIdentity;
import io.reactor.tls.TlsSession;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import javax.net.ssl.ExtendedSSLSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What the JDK's engine refuses, OpenSSL refuses too. */
class TlsParityTest {
    @BeforeEach
    void needsOpenSsl() {
        OpenSslInternals.require();
    }

    @ParameterizedTest
    @EnumSource(names = {"JDK", "OPENSSL"})
    void onlyTls12TakesACertificateSignedWithSha224(Engine engine, @TempDir Path folder) throws Exception {
        TlsIdentity identity = reissued(folder, "-sha224 -addext subjectAltName=DNS:localhost");
        TlsContext.Builder server = on(Engine.JDK, TlsContext.forServer(identity));
        assertEquals(
                TLS_12,
                shakeHands(client(engine), server.protocols(TLS_12).build())
                        .resultNow()
                        .protocol());
        Future<TlsSession> refused =
                shakeHands(client(engine), server.protocols(TLS_13).build());
        assertMentions(refused.exceptionNow().getMessage(), "SHA224withECDSA");
    }

    @ParameterizedTest
    @CsvSource({"JDK,TLSv1.2", "OPENSSL,TLSv1.2", "JDK,TLSv1.3", "OPENSSL,TLSv1.3"})
    void aClientForgetsASessionThatEndedInAFatalAlert(Engine engine, String protocol) throws Exception {
        TlsContext client = client(engine);
        TlsContext server = server(Engine.OPENSSL).protocols(protocol).build();
        try (EmbeddedTls pair = new EmbeddedTls(client, server).ignoringErrors()) {
            pair.exchange(4);
            assertEquals(
                    protocol, EmbeddedTls.handshakeOf(pair.client()).resultNow().protocol());
            pair.client().writeInbound(Buffer.wrap(HexFormat.of().parseHex("1703030020" + "00".repeat(32))));
        }
        for (boolean resumed : new boolean[] {false, true}) {
            assertEquals(resumed, shakeHands(client, server).resultNow().resumed());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JDK", "OPENSSL"})
    void aServerRefusesANameThatNoHostCanHave(Engine engine) throws Exception {
        TlsContext server = server(engine).build();
        for (String name : List.of("-ocalhost", "localhos-", "local..st")) {
            try (EmbeddedTls pair = new EmbeddedTls(client(Engine.OPENSSL), server).ignoringErrors()) {
                Future<TlsSession> handshake = EmbeddedTls.handshakeOf(pair.server());
                pair.client().runPendingTasks();
                try (Buffer hello = pair.client().readOutbound(Buffer.class)) {
                    String changed =
                            new String(hello.toByteArray(), StandardCharsets.ISO_8859_1).replace("localhost", name);
                    pair.server().writeInbound(Buffer.wrap(changed.getBytes(StandardCharsets.ISO_8859_1)));
                }
                pair.server().runPendingTasks();
                assertTrue(handshake.isDone(), name);
                assertMentions(handshake.exceptionNow().getMessage(), "name");
            }
        }
    }

    @Test
    void aTrustManagerSeesANameWithAnUnderscore() throws Exception {
        var create = OpenSslInternals.type("SessionView").getDeclaredConstructors()[0];
        create.setAccessible(true);
        var session = (ExtendedSSLSession) create.newInstance(null, TLS_13, "", "my_service", null, -1);
        byte[] name = session.getRequestedServerNames().getFirst().getEncoded();
        assertEquals("my_service", new String(name, StandardCharsets.US_ASCII));
    }

    /** The JDK has read the properties that it keeps by now, so the other tests do not see them. */
    @ParameterizedTest
    @CsvSource({
        "jdk.tls.allowLegacyMasterSecret, false",
        "jdk.tls.allowLegacyResumption, FALSE",
        "sun.security.ssl.allowLegacyHelloMessages, false",
        "jdk.tls.server.enableSessionTicketExtension, false",
        "jdk.tls.server.sessionTicketTimeout, 60",
        "jdk.tls.server.disableExtensions, session_ticket",
        "jdk.tls.ephemeralDHKeySize, 4096"
    })
    void aRestrictionThatOnlyTheJdkKnowsChoosesTheJdk(String property, String value) throws Exception {
        shakeHands(client(Engine.JDK), server(Engine.JDK).protocols(TLS_12).build());
        System.setProperty(property, value);
        try {
            assertMentions(server(Engine.AUTO).build().engineReason(), property);
            assertThrows(UnsupportedOperationException.class, server(Engine.OPENSSL)::build);
        } finally {
            System.clearProperty(property);
        }
    }

    /** The ticket holds the client's chain, and the JDK takes no message of more than 32 KiB. */
    @ParameterizedTest
    @CsvSource({"JDK,TLSv1.2", "OPENSSL,TLSv1.2", "JDK,TLSv1.3", "OPENSSL,TLSv1.3"})
    void aClientWithALargeCertificateIsServed(Engine engine, String protocol, @TempDir Path folder) throws Exception {
        TlsIdentity large = largeIdentity(folder);
        try (EmbeddedTls pair = presenting(large, Engine.JDK, server(engine).protocols(protocol))) {
            pair.exchange(4);
            TlsSession session = EmbeddedTls.handshakeOf(pair.server()).resultNow();
            assertEquals(large.chain(), session.peerCertificates());
            assertTrue(pair.client().channel().isOpen());
        }
    }

    /** OpenSSL cannot write between two records of one ticket. */
    @Test
    void aClientWithALargeCertificateCanWriteWhileTheServersLastFlightArrives(@TempDir Path folder) throws Exception {
        try (EmbeddedTls pair = presenting(largeIdentity(folder), Engine.OPENSSL, server(Engine.OPENSSL))) {
            pair.exchange(3);
            pair.server().writeOutbound(Buffer.wrap("hello".getBytes(StandardCharsets.US_ASCII)));
            try (Buffer flight = pair.server().readOutbound(Buffer.class)) {
                byte[] bytes = flight.toByteArray();
                pair.client().writeInbound(Buffer.wrap(Arrays.copyOf(bytes, bytes.length - 1)));
            }
            pair.client().writeOutbound(Buffer.wrap("ping".getBytes(StandardCharsets.US_ASCII)));
            pair.exchange(1);
            try (Buffer received = pair.server().readInbound(Buffer.class)) {
                assertEquals("ping", new String(received.toByteArray(), StandardCharsets.US_ASCII));
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JDK", "OPENSSL"})
    void theServersOrderOfCipherSuitesCounts(Engine engine) throws Exception {
        String weaker = "TLS_AES_128_GCM_SHA256";
        String stronger = "TLS_AES_256_GCM_SHA384";
        TlsContext client = on(engine, TlsContext.forClient())
                .trust(Pki.root().certificate())
                .cipherSuites(weaker, stronger)
                .build();
        TlsContext server = server(engine).cipherSuites(stronger, weaker).build();
        assertEquals(stronger, shakeHands(client, server).resultNow().cipherSuite());
    }

    @ParameterizedTest
    @EnumSource(names = {"JDK", "OPENSSL"})
    void aClientRefusesACertificateMessageOverTheLimit(Engine engine, @TempDir Path folder) throws Exception {
        TlsIdentity huge =
                reissued(folder, "-addext subjectAltName=DNS:localhost -addext nsComment=" + "x".repeat(40_000));
        Future<TlsSession> refused = shakeHands(
                client(engine), on(Engine.OPENSSL, TlsContext.forServer(huge)).build());
        assertMentions(refused.exceptionNow().getMessage(), "size");
    }

    @Test
    void openSslKeepsTheJdksLimitOnTheLengthOfAChain() throws Exception {
        Pki.Issued leaf = Pki.localhost("chained", Pki.EC, Pki.intermediate());
        var identity = TlsIdentity.of(
                leaf.identity().key(), List.of(leaf.leaf(), Pki.intermediate().leaf()));
        TlsContext server = on(Engine.JDK, TlsContext.forServer(identity)).build();
        // This also has the JDK read the property, so that the other tests do not see it.
        assertEquals(
                2,
                shakeHands(client(Engine.JDK), server)
                        .resultNow()
                        .peerCertificates()
                        .size());
        String property = "jdk.tls.client.maxInboundCertificateChainLength";
        System.setProperty(property, "1");
        try {
            assertMentions(
                    shakeHands(client(Engine.OPENSSL), server).exceptionNow().getMessage(), "the limit is 1");
        } finally {
            System.clearProperty(property);
        }
    }

    /** It would tell the peer that it has had everything. */
    @ParameterizedTest
    @CsvSource({"JDK,false", "OPENSSL,false", "JDK,true", "OPENSSL,true"})
    void closeNotifyIsLeftOutOnlyIfAWriteWasLost(Engine engine, boolean losesWrite) throws Exception {
        try (EmbeddedTls pair =
                new EmbeddedTls(client(engine), server(engine).protocols(TLS_12).build())) {
            pair.server().channel().pipeline().addLast(new Recorder());
            pair.exchange(4);
            pair.client().channel().shutdownOutput();
            pair.exchange(1);
            if (losesWrite) {
                pair.server().writeOutbound(Buffer.wrap(new byte[1]));
            }
            pair.server().channel().close();
            pair.server().runPendingTasks();
            try (Buffer alert = pair.server().readOutbound(Buffer.class)) {
                assertEquals(losesWrite, alert == null);
            }
        }
    }

    private static EmbeddedTls presenting(TlsIdentity identity, Engine engine, TlsContext.Builder server)
            throws Exception {
        Path root = Pki.root().certificate();
        return new EmbeddedTls(
                on(engine, TlsContext.forClient(identity)).trust(root).build(),
                server.clientAuth(TlsContext.ClientAuth.REQUIRED).trust(root).build());
    }

    private static TlsIdentity largeIdentity(Path folder) throws Exception {
        return reissued(folder, "-addext nsComment=" + "x".repeat(20_000));
    }

    /** Returns the usual key, with a certificate that the root has signed with these options. */
    private static TlsIdentity reissued(Path folder, String options) throws Exception {
        Path certificate = folder.resolve("reissued.pem");
        Path key = Pki.localhost().key();
        Pki.Issued root = Pki.root();
        String request = "req -x509 -subj /CN=reissued " + options;
        Pki.openssl(request, "-key", key, "-CA", root.certificate(), "-CAkey", root.key(), "-out", certificate);
        return TlsIdentity.fromPem(certificate, key);
    }

    /** Returns the client's side of it. */
    private static Future<TlsSession> shakeHands(TlsContext client, TlsContext server) {
        try (EmbeddedTls pair = new EmbeddedTls(client, server).ignoringErrors()) {
            Future<TlsSession> handshake = EmbeddedTls.handshakeOf(pair.client());
            pair.exchange(4);
            return handshake;
        }
    }

    private static TlsContext client(Engine engine) throws Exception {
        return on(engine, TlsContext.forClient())
                .trust(Pki.root().certificate())
                .build();
    }

    private static TlsContext.Builder server(Engine engine) throws Exception {
        return on(engine, TlsContext.forServer(Pki.localhost().identity()));
    }

    private static TlsContext.Builder on(Engine engine, TlsContext.Builder settings) {
        return HandshakeChurn.onThisThread(settings).engine(engine);
    }
}
