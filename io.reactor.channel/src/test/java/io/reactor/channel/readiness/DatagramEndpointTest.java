package io.reactor.channel.readiness;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.reactor.buffer.BufferAllocator;
import io.reactor.channel.Datagram;
import io.reactor.channel.spi.EndpointResults;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class DatagramEndpointTest {
    /** The system lets one in between binding and connecting, which is too short a time for a real socket to show. */
    @Test
    void aConnectedSocketDropsAStrangersDatagram() {
        var peer = new InetSocketAddress(InetAddress.getLoopbackAddress(), 1);
        var stranger = new InetSocketAddress(InetAddress.getLoopbackAddress(), 2);
        var senders = new ArrayList<InetSocketAddress>();
        var endpoint = new DatagramEndpoint(null, stub(NonBlockingDatagrams.class, (_, _, _) -> peer));
        EndpointResults results = stub(EndpointResults.class, (_, _, arguments) -> {
            try (var datagram = (Datagram) arguments[0]) {
                return senders.add(datagram.peer());
            }
        });
        endpoint.attach(null, results, BufferAllocator.shared());
        for (InetSocketAddress sender : List.of(stranger, peer)) {
            endpoint.received(MemorySegment.ofArray(new byte[1]), 1, sender);
        }
        assertEquals(List.of(peer), senders);
    }

    private static <T> T stub(Class<T> type, InvocationHandler answer) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, answer));
    }
}
