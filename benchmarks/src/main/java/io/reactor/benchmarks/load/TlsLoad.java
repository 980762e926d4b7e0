package io.reactor.benchmarks.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reactor.benchmarks.netty.NettyTls;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.channels.Selector;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A load on servers that are given an ECDSA P-256 certificate, which {@code openssl} makes for the run. */
public record TlsLoad(Load inner, NettyTls nettyEngine) implements Load {
    private static final List<String> KEY_OPTIONS = new ArrayList<>();

    @Override
    public int clients() {
        return inner.clients();
    }

    @Override
    public int readBytes() {
        return inner.readBytes();
    }

    @Override
    public Client open(int number, SocketAddress server, Selector selector) throws IOException {
        return inner instanceof EchoLoad echo
                ? new EchoClient(number, echo, server, selector, true)
                : inner.open(number, server, selector);
    }

    @Override
    public long leastWarmupMessages() {
        return inner.leastWarmupMessages();
    }

    @Override
    public List<String> nettyFlags() {
        return nettyEngine.flags();
    }

    @Override
    public List<String> serverOptions() throws IOException {
        if (KEY_OPTIONS.isEmpty()) {
            KEY_OPTIONS.addAll(makeCertificate());
        }
        return KEY_OPTIONS;
    }

    private static List<String> makeCertificate() throws IOException {
        Path folder = Files.createTempDirectory("bench");
        Path certificate = folder.resolve("cert.pem");
        Path key = folder.resolve("key.pem");
        Stream.of(folder, certificate, key).forEach(path -> path.toFile().deleteOnExit());
        String command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost"
                + " -keyout key.pem -out cert.pem";
        Process openssl = new ProcessBuilder(command.split(" ", -1))
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(openssl.getInputStream().readAllBytes(), UTF_8);
        if (openssl.onExit().join().exitValue() != 0) {
            throw new IOException("Cannot make a certificate: " + output);
        }
        return List.of("--cert", certificate.toString(), "--key", key.toString());
    }
}
