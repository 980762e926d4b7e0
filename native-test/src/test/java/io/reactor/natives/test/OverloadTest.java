package io.reactor.natives.test;

import static io.reactor.natives.test.Contract.KIB;
import static io.reactor.natives.test.Contract.MIB;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.channel.Transport;
import io.reactor.natives.test.ServerProcess.Figures;
import io.reactor.natives.test.ServerProcess.Size;
import io.reactor.natives.test.Service.Protocol;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Crowds want more than a server has. Those at fault are closed, the others are served throughout, and it recovers. */
class OverloadTest {
    private static final int LARGE_BYTES = 256 * KIB;
    private static final int LARGEST_BYTES = 16 * MIB;

    /** A way to make the server hold at least so much for a connection, and how many do it to a full-sized server. */
    enum Fault {
        NEVER_READS(4000, LARGE_BYTES / 2, Service.ALL),
        ASKS_FOR_MUCH_AND_NEVER_READS(2000, MixedServer.LARGE_REPLY_BYTES / 2, Service.where(Service::isHttp)),
        STOPS_SHORT(4000, LARGE_BYTES, Service.ALL),
        STOPS_SHORT_OF_THE_LARGEST_MESSAGE(48, LARGEST_BYTES, Service.ALL),
        TRICKLES(4000, LARGE_BYTES, Service.ALL),
        STOPS_IN_A_LONG_HEAD(3600, Caller.LONG_HEAD_BYTES, Service.where(each -> each.protocol() != Protocol.FRAMES));

        final int callers;
        final int heldBytes;

        @SuppressWarnings("ImmutableEnumChecker") // The lists cannot be changed.
        final List<Service> services;

        Fault(int callers, int heldBytes, List<Service> services) {
            this.callers = callers;
            this.heldBytes = heldBytes;
            this.services = services;
        }
    }

    @Test
    void aSmallServerOutlastsASmallCrowdWithEveryFault() throws Exception {
        ServerProcess.sideBySide(
                Size.SMALL,
                server -> withRegulars(server, true, crowd -> {
                    List<Fault> faults = List.of(
                            Fault.NEVER_READS, Fault.ASKS_FOR_MUCH_AND_NEVER_READS, Fault.STOPS_SHORT, Fault.TRICKLES);
                    announceOnly(server, crowd, 8);
                    Crowd.runAll(faults.size(), index -> misbehave(server, crowd, faults.get(index), 12));
                    misbehave(server, crowd, Fault.STOPS_IN_A_LONG_HEAD, 24);
                    int leastClosed = 8;
                    server.awaitAtMost(Service.ALL.size() + crowd.callers().size() - leastClosed);
                }));
    }

    @Nested
    @Tag("long")
    @Timeout(value = 5, unit = TimeUnit.MINUTES)
    @ParameterizedClass(name = "{0}")
    @FieldSource("io.reactor.natives.test.ServerProcess#TRANSPORTS")
    class AtFullSize {
        private static final int CONNECTIONS = 10_000;

        @Parameter
        Transport transport;

        private ServerProcess server;

        @BeforeEach
        void requireTransport() {
            Platform.requireLinux();
            Platform.require(transport);
        }

        @AfterEach
        void stopServer() {
            if (server != null) {
                server.close();
            }
        }

        @ParameterizedTest
        @EnumSource
        void thoseAtFaultAreClosed(Fault fault) throws Exception {
            server = new ServerProcess(transport, Size.FULL);
            withRegulars(server, true, crowd -> {
                misbehave(server, crowd, fault, fault.callers);
                int roomBytes = fault == Fault.STOPS_IN_A_LONG_HEAD ? Size.FULL.heapBytes() / 2 : Size.FULL.poolBytes();
                server.awaitAtMost(roomBytes / fault.heldBytes + Regulars.MAX_CONNECTIONS);
            });
        }

        @ParameterizedTest(name = "TLS: {0}")
        @ValueSource(booleans = {false, true})
        void tenThousandReconnectAtOnce(boolean secure) throws Exception {
            server = new ServerProcess(transport, Size.FULL);
            withRegulars(server, true, crowd -> {
                for (int wave = 0; wave < 2; wave++) {
                    crowd.leave();
                    crowd.add(CONNECTIONS, Service.where(each -> each.secure() == secure), (caller, service) -> {
                        caller.open(server, service);
                        caller.expectEcho(100);
                    });
                    assertTrue(server.connections() >= CONNECTIONS, "All are connected at once");
                }
            });
        }

        @Test
        void tenThousandHandshakesAtOnceAreAllAnsweredAndThenClosedIfTheyStall() throws Exception {
            server = new ServerProcess(transport, Size.FULL);
            withRegulars(server, true, crowd -> {
                crowd.add(CONNECTIONS, Service.where(Service::secure), (caller, service) -> {
                    caller.connectAndSayHello(server, service);
                    assertEquals(
                            ClientHello.BYTES[0], caller.socket.getInputStream().read(), "A handshake record");
                });
                server.awaitAtMost(Regulars.MAX_CONNECTIONS);
            });
        }

        @Test
        void aLengthThatIsOnlyAnnouncedAllocatesNothing() throws Exception {
            server = new ServerProcess(transport, Size.FULL);
            withRegulars(server, true, crowd -> announceOnly(server, crowd, 2000));
        }

        @Test
        void aHeapThatIsFullOfConnectionsTakesNoMore() throws Exception {
            server = new ServerProcess(transport, Size.SMALL);
            withRegulars(server, false, crowd -> {
                // More than fit, but no more than the backlogs of these listeners can take of the rest.
                List<Service> services = Service.where(each -> !each.secure() && each.isHttp());
                crowd.add(CONNECTIONS, services, (caller, service) -> caller.connect(server, service));
                server.await("half are accepted", () -> server.connections() > CONNECTIONS / 2);
                for (Caller caller : crowd.callers()) {
                    if (caller instanceof Http2Caller) {
                        caller.send(Http2Caller.PREFACE);
                    } else {
                        caller.sendMessage(1);
                    }
                }
                Figures full = server.figures();
                assertTrue(full.connections() < CONNECTIONS * 3 / 4, full::toString);
                server.await("the log says why", () -> server.hasLogged("is not accepting"));
            });
        }

        @Test
        void idleConnectionsWithFullHeaderTablesAreNotAtFault() throws Exception {
            server = new ServerProcess(transport, Size.SMALL);
            List<Service> http2 = Service.where(each -> !each.secure() && Caller.of(each) instanceof Http2Caller);
            try (var crowd = new Crowd()) {
                // Their tables take nearly half of the heap, which is more than unfinished work may.
                for (int batch = 0; batch < 14; batch++) {
                    crowd.add(100, http2, (caller, service) -> {
                        caller.open(server, service);
                        ((Http2Caller) caller).fillHeaderTable();
                    });
                }
                for (Caller caller : crowd.callers()) {
                    caller.expectEcho(100);
                }
            }
        }

        @Test
        void descriptorsRunOut() throws Exception {
            Platform.requireLinuxProgram("prlimit");
            int limit = 512;
            server = new ServerProcess(transport, Size.FULL, "prlimit", "--nofile=" + limit);
            withRegulars(server, false, crowd -> {
                long spare = limit - server.figures().descriptors();
                crowd.add(4 * limit, Service.ALL, (caller, service) -> caller.connectSocket(server, service));
                server.await("descriptors have run out", () -> server.connections() >= spare);
            });
        }
    }

    private interface Ordeal {
        void inflict(Crowd crowd) throws Exception;
    }

    private static void withRegulars(ServerProcess server, boolean newcomers, Ordeal ordeal) throws Exception {
        Figures before = server.figures();
        try (var regulars = new Regulars(server, newcomers);
                var crowd = new Crowd()) {
            ordeal.inflict(crowd);
            regulars.awaitAnswers();
            System.out.println(
                    server.transport + " answered within " + regulars.slowest().toMillis() + " ms");
        }
        server.awaitAtMost(0);
        Crowd.runAll(Service.ALL.size(), index -> {
            try (Caller caller = Caller.of(Service.ALL.get(index))) {
                caller.open(server, Service.ALL.get(index));
                caller.expectEcho(server.size.poolBytes() / 64);
            }
        });
        Figures after = server.awaitRest(0);
        assertTrue(after.heapBytes() < before.heapBytes() + 12 * MIB, () -> before + " became " + after);
        // The JDK opens a few files for good, such as its source of random numbers.
        assertTrue(after.descriptors() <= before.descriptors() + 4, () -> before + " became " + after);
    }

    private static void announceOnly(ServerProcess server, Crowd crowd, int callers) throws Exception {
        Figures before = server.figures();
        crowd.add(callers, Service.ALL, (caller, service) -> {
            caller.open(server, service);
            caller.announce(LARGEST_BYTES);
            caller.sendBody(1, false);
        });
        Regulars.visit(server, Service.ALL.getFirst());
        Figures after = server.figures();
        assertTrue(after.connections() >= callers + Service.ALL.size(), after::toString);
        assertTrue(after.poolBytes() < MIB + 2L * KIB * callers, after::toString);
        assertTrue(after.heapBytes() < before.heapBytes() + 4 * MIB + 12L * KIB * callers, after::toString);
    }

    private static void misbehave(ServerProcess server, Crowd crowd, Fault fault, int callers) throws Exception {
        crowd.add(callers, fault.services, mayBeClosed((caller, service) -> {
            caller.connect(server, service);
            if (fault != Fault.STOPS_IN_A_LONG_HEAD) {
                caller.greet();
            }
            switch (fault) {
                case NEVER_READS -> caller.sendMessage(LARGE_BYTES);
                case ASKS_FOR_MUCH_AND_NEVER_READS -> caller.askForLargeReplies(10);
                case STOPS_SHORT, STOPS_SHORT_OF_THE_LARGEST_MESSAGE -> {
                    caller.announce(fault.heldBytes);
                    caller.sendBody(fault.heldBytes - 1, false);
                }
                case TRICKLES -> {
                    caller.announce(LARGEST_BYTES);
                    caller.sendBody(fault.heldBytes, false);
                    Thread.startVirtualThread(() -> trickle(caller));
                }
                case STOPS_IN_A_LONG_HEAD -> caller.sendLongHead();
            }
        }));
    }

    private static void trickle(Caller caller) {
        try {
            while (true) {
                caller.sendBody(1, false);
                Thread.sleep(400);
            }
        } catch (IOException | InterruptedException closed) {
            // By the server, or at the end of the test.
        }
    }

    private static Crowd.Act mayBeClosed(Crowd.Act act) {
        return (caller, service) -> {
            try {
                act.perform(caller, service);
            } catch (SocketTimeoutException neitherServedNorClosed) {
                throw neitherServedNorClosed;
            } catch (IOException closed) {
                // As it deserves.
            }
        };
    }
}
