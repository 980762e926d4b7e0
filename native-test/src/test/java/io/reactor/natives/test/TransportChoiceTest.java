package io.reactor.natives.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.reactor.channel.EventLoopGroup;
import io.reactor.channel.ServerBootstrap;
import io.reactor.channel.Transport;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Which transport a group gets, with and without native access. */
class TransportChoiceTest {
    private static final String MAIN = EchoProcess.class.getName();
    private static final Transport FASTEST = Platform.transports().getFirst();

    @BeforeEach
    void needsANativeTransport() {
        Platform.require(FASTEST);
    }

    @Test
    void everyTransportIsUnderContract() {
        var all = new HashSet<>(Platform.transports());
        all.add(Transport.AUTO);
        assertEquals(Set.of(Transport.values()), all);
    }

    @Test
    void theFastestIsChosenOnEitherPath() throws Exception {
        assertPrints(Programs.javaWithModules(Programs.GRANT, MAIN, "AUTO", "once"), "transport " + FASTEST);
        assertPrints(
                Programs.javaWithClassPath("--enable-native-access=ALL-UNNAMED", MAIN, "AUTO", "once"),
                "transport " + FASTEST);
    }

    @Test
    void withoutNativeAccessItFallsBackAndNamesTheFlag() throws Exception {
        assertPrints(Programs.javaWithModules(MAIN, "AUTO", "once"), "transport nio", Programs.GRANT);
        assertPrints(
                Programs.javaWithClassPath("--illegal-native-access=deny", MAIN, "AUTO", "once"),
                "transport nio",
                "--enable-native-access=ALL-UNNAMED");
    }

    @Test
    void withoutNativeAccessADemandFails() throws Exception {
        assertPrints(
                Programs.javaWithModules(MAIN, FASTEST.name(), "once"),
                "refused: " + FASTEST + " is unavailable",
                Programs.GRANT);
    }

    @Test
    void groupsOnDifferentTransportsCannotShareAServer() {
        try (var acceptors = EventLoopGroup.create(1);
                var workers = EventLoopGroup.builder()
                        .threads(1)
                        .transport(Transport.NIO)
                        .build()) {
            var error = assertThrows(IllegalArgumentException.class, () -> new ServerBootstrap(acceptors, workers));
            Contract.assertMentions(error.getMessage(), "same transport");
        }
    }

    private static void assertPrints(List<String> command, String... words) throws Exception {
        String output = Programs.run(command);
        assertFalse(output.contains("WARNING"), output);
        Stream.of(words).forEach(word -> Contract.assertMentions(output, word));
    }
}
