package io.reactor.natives.test;

import static io.reactor.natives.test.Contract.assertError;
import static io.reactor.natives.test.Contract.assertMentions;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.tls.TlsContext;
import io.reactor.tls.TlsContext.Engine;
import io.reactor.tls.TlsIdentity;
import java.lang.reflect.Proxy;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.security.interfaces.RSAPrivateCrtKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which engine a context gets, and that OpenSSL keeps to the JDK's policy. */
class TlsEngineChoiceTest {
    private final List<Process> processes = new ArrayList<>();

    @BeforeEach
    void needsOpenSsl() {
        OpenSslInternals.require();
    }

    @AfterEach
    void stopProcesses() {
        processes.forEach(Process::destroyForcibly);
    }

    @Test
    void openSslIsTheDefaultAndEitherCanBeDemanded() {
        TlsContext automatic = TlsContext.forClient().build();
        assertEquals(Engine.OPENSSL, automatic.engine());
        assertMentions(automatic.engineReason(), "OpenSSL 3.");
        TlsContext demanded = TlsContext.forClient().engine(Engine.JDK).build();
        assertEquals(Engine.JDK, demanded.engine());
        assertMentions(demanded.engineReason(), "demanded");
    }

    @Test
    void settingsThatOnlyTheJdkCanHonourGoToItUnlessOpenSslIsDemanded() throws Exception {
        var plainManager = (X509TrustManager) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {X509TrustManager.class}, (_, _, _) -> null);
        var byReason = Map.of(
                "SSLContext", TlsContext.forClient(Pki.jdkContext(null)),
                "provider",
                        TlsContext.forClient().provider(SSLContext.getDefault().getProvider()),
                "X509ExtendedTrustManager", TlsContext.forClient().trust(plainManager),
                "TLS_RSA_WITH_NULL_SHA256", TlsContext.forClient().cipherSuites("TLS_RSA_WITH_NULL_SHA256"),
                "device", TlsContext.forServer(inDevice()));
        byReason.forEach((reason, settings) -> {
            assertEquals(Engine.JDK, settings.build().engine());
            assertMentions(settings.build().engineReason(), reason);
            assertError(
                    UnsupportedOperationException.class,
                    assertThrows(RuntimeException.class, settings.engine(Engine.OPENSSL)::build),
                    reason);
        });
    }

    @Test
    void aReloadChoosesAgain() throws Exception {
        TlsContext context = TlsContext.forServer(Pki.localhost().identity()).build();
        context.reload(inDevice());
        assertEquals(Engine.JDK, context.engine());
        context.reload(Pki.localhost().identity());
        assertEquals(Engine.OPENSSL, context.engine());
    }

    @Test
    void withoutNativeAccessItFallsBackAndNamesTheFlag() throws Exception {
        String announcement = start(Programs.javaWithModules("--add-modules=io.reactor.tls"));
        assertMentions(announcement, "on JDK");
        assertMentions(announcement, Programs.GRANT);
        echo(announcement, _ -> {});
    }

    @ParameterizedTest
    @CsvSource({"--enable-native-access=ALL-UNNAMED, on OPENSSL", "-Dno.native.access, on JDK"})
    void aLoopThatSharesOneProcessorWithItsWorkerServes(String access, String engine) throws Exception {
        String announcement = start(Programs.javaWithClassPath(access, "-XX:ActiveProcessorCount=1"));
        assertMentions(announcement, engine);
        echo(announcement, _ -> {});
    }

    @Test
    void whatTheJdkDisablesOpenSslRefuses(@TempDir Path folder) throws Exception {
        Path policy = Files.writeString(
                folder.resolve("security"),
                "jdk.tls.disabledAlgorithms=SSLv3, TLSv1, TLSv1.1, anon, NULL, secp384r1, TLS_AES_128_GCM_SHA256, rsa_pss_rsae_sha512");
        String announcement = start(Programs.javaWithClassPath(
                "--enable-native-access=ALL-UNNAMED", "-Djava.security.properties=" + policy));
        assertMentions(announcement, "on OPENSSL");

        echo(announcement, offer -> {
            offer.setNamedGroups(new String[] {"secp521r1"});
            offer.setCipherSuites(new String[] {"TLS_AES_256_GCM_SHA384"});
            offer.setSignatureSchemes(new String[] {"rsa_pss_rsae_sha384", "ecdsa_secp256r1_sha256"});
        });
        List<Consumer<SSLParameters>> disabled = List.of(
                offer -> offer.setNamedGroups(new String[] {"secp384r1"}),
                offer -> offer.setCipherSuites(new String[] {"TLS_AES_128_GCM_SHA256"}),
                offer -> offer.setSignatureSchemes(new String[] {"rsa_pss_rsae_sha512", "ecdsa_secp256r1_sha256"}));
        for (Consumer<SSLParameters> offer : disabled) {
            assertMentions(
                    assertThrows(SSLHandshakeException.class, () -> echo(announcement, offer))
                            .getMessage(),
                    "handshake_failure");
        }
    }

    /** Only libssl and libcrypto are taken from that installation, so that the JVM keeps its own libraries. */
    @Test
    void aNewerOpenSslServesAJdkClientToACleanEnd(@TempDir Path folder) throws Exception {
        String home = System.getenv("OPENSSL_3_5_HOME");
        Platform.requireOnLinux(home != null, "OPENSSL_3_5_HOME does not name an installation of OpenSSL 3.5");
        for (String library : List.of("libssl.so.3", "libcrypto.so.3")) {
            Files.createSymbolicLink(folder.resolve(library), Path.of(home, "lib", library));
        }
        var command = new ArrayList<>(List.of("env", "LD_LIBRARY_PATH=" + folder));
        command.addAll(Programs.javaWithClassPath("--enable-native-access=ALL-UNNAMED"));
        String announcement = start(command);
        assertMentions(announcement, "on OPENSSL: OpenSSL 3.5");

        echo(announcement, _ -> {});
        processes.getLast().getOutputStream().close();
        String log = processes.getLast().inputReader().readAllAsString();
        assertFalse(log.contains("Exception"), log);
    }

    @Test
    void withABrokenLibraryItFallsBackAndNamesIt(@TempDir Path folder) throws Exception {
        Files.writeString(folder.resolve("libssl.so.3"), "no library");
        String announcement = start(javaWithVariable("LD_LIBRARY_PATH", folder));
        assertMentions(announcement, "on JDK");
        assertMentions(announcement, "libssl.so.3 cannot be loaded");
        echo(announcement, _ -> {});
    }

    @ParameterizedTest
    @ValueSource(strings = {"Options = -ExtendedMasterSecret", "VerifyMode = Require"})
    void theSystemsSettingsDoNotUndoOurs(String setting, @TempDir Path folder) throws Exception {
        Path settings = Files.writeString(folder.resolve("openssl.cnf"), """
                openssl_conf = library
                [library]
                ssl_conf = tls
                [tls]
                system_default = defaults
                [defaults]
                """ + setting + "\n");
        String announcement = start(javaWithVariable("OPENSSL_CONF", settings));
        assertMentions(announcement, "on OPENSSL");
        assertMentions(callWithOpenssl(announcement), "Extended master secret: yes");
        echo(announcement, _ -> {});
    }

    @ParameterizedTest
    @CsvSource({"--enable-native-access=ALL-UNNAMED, on OPENSSL", "-Dno.native.access, on JDK"})
    void aServersSignatureSchemesHoldForClientCertificatesToo(String access, String engine) throws Exception {
        String announcement = start(
                Programs.javaWithClassPath(access, "-Djdk.tls.server.SignatureSchemes=rsa_pss_rsae_sha256"),
                Pki.root().certificate().toString());
        assertMentions(announcement, engine);
        // The key is RSA, and the root has signed for it with ECDSA.
        String output = callWithOpenssl(
                announcement,
                "-cert",
                Pki.rsa().certificate(),
                "-key",
                Pki.rsa().key());
        assertTrue(output.matches("(?s).*alert (bad|unsupported)? ?certificate.*"), output);
    }

    /** Returns what the program says of a TLS 1.2 handshake. */
    private String callWithOpenssl(String announcement, Object... options) throws Exception {
        var arguments = new ArrayList<Object>(List.of("s_client -tls1_2 -connect 127.0.0.1:" + portIn(announcement)));
        arguments.addAll(List.of(options));
        Process client = Programs.start(Pki.command(arguments.toArray()));
        processes.add(client);
        client.getOutputStream().close();
        return client.inputReader().readAllAsString();
    }

    private static List<String> javaWithVariable(String name, Path value) {
        var command = new ArrayList<>(List.of("env", name + "=" + value));
        command.addAll(Programs.javaWithClassPath("--enable-native-access=ALL-UNNAMED"));
        return command;
    }

    private static int portIn(String announcement) {
        return Integer.parseInt(announcement.split(" ", -1)[1]);
    }

    private String start(List<String> java, String... trust) throws Exception {
        Pki.Issued rsa = Pki.rsa();
        var command = new ArrayList<>(java);
        command.addAll(List.of(
                TlsProcess.class.getName(),
                rsa.certificate().toString(),
                rsa.key().toString()));
        command.addAll(List.of(trust));
        processes.add(Programs.start(command));
        return processes
                .getLast()
                .inputReader()
                .lines()
                .filter(line -> {
                    assertFalse(line.contains("WARNING"), line);
                    return line.startsWith("serving");
                })
                .findFirst()
                .orElseThrow();
    }

    private static void echo(String announcement, Consumer<SSLParameters> restriction) throws Exception {
        try (Peer plain = Peer.connect(new InetSocketAddress(Contract.LOOPBACK, portIn(announcement)))) {
            SSLSocket socket = TlsContract.layer(Pki.jdkContext(null), plain, true);
            SSLParameters offer = socket.getSSLParameters();
            restriction.accept(offer);
            socket.setSSLParameters(offer);
            TlsContract.shakeHands(socket, TlsContract.TLS_13).expectEcho();
            socket.close();
            plain.socket().getInputStream().readAllBytes();
        }
    }

    /** Returns an identity whose key signs, but has no encoding. */
    private static TlsIdentity inDevice() throws Exception {
        TlsIdentity real = Pki.rsa().identity();
        var key = (PrivateKey) Proxy.newProxyInstance(
                TlsEngineChoiceTest.class.getClassLoader(),
                new Class<?>[] {RSAPrivateCrtKey.class},
                (_, method, arguments) ->
                        method.getName().equals("getEncoded") ? null : method.invoke(real.key(), arguments));
        return TlsIdentity.of(key, real.chain());
    }
}
