package io.reactor.benchmarks.load;

import io.reactor.benchmarks.shared.Work;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.List;
import org.HdrHistogram.Histogram;

/**
 * Frames, HTTP and WebSocket in equal numbers. A client has a connection for each, and sends its next three batches only
 * when all are answered, so that a server cannot gain by favouring the cheapest.
 */
public record MixedLoad(int clients, int inFlight) implements Load {
    private static final int PAYLOAD_BYTES = 64;

    @Override
    public int readBytes() {
        return parts().stream().mapToInt(Load::readBytes).max().orElseThrow();
    }

    @Override
    public Client open(int number, SocketAddress server, Selector selector) throws IOException {
        var team = new Team(number);
        try {
            for (Load part : parts()) {
                Client member = part.open(number, Work.protocolAddress(team.members.size(), server), selector);
                member.leader = team;
                team.members.add(member);
            }
        } catch (IOException e) {
            team.close();
            throw e;
        }
        return team;
    }

    private List<Load> parts() {
        return List.of(
                new EchoLoad(clients, inFlight, PAYLOAD_BYTES, true),
                new HttpLoad(clients, inFlight, false),
                new WebSocketLoad(clients, inFlight, PAYLOAD_BYTES, false));
    }

    private static final class Team extends Client {
        final List<Client> members = new ArrayList<>();

        Team(int number) {
            super(number);
        }

        @Override
        long missingReplies() {
            long missing = 0;
            for (Client member : members) {
                missing += member.missingReplies();
            }
            return missing;
        }

        @Override
        void fillWindow(long nowNanos) throws IOException {
            if (missingReplies() == 0) {
                for (Client member : members) {
                    member.fillWindow(nowNanos);
                }
            }
        }

        @Override
        void serve(ByteBuffer scratch, Histogram latencyNanos) {
            throw new UnsupportedOperationException("Only its members have sockets");
        }

        @Override
        public void close() throws IOException {
            for (Client member : members) {
                member.close();
            }
        }
    }
}
