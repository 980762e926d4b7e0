package io.reactor.stress.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import io.reactor.base.Future;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.stress.simulation.CalmConnection;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.I_Result;
import org.openjdk.jcstress.infra.results.ZZZ_Result;

public final class ChannelRaces {
    private ChannelRaces() {}

    @JCStressTest
    @State
    @Outcome(id = "2", expect = ACCEPTABLE, desc = "No write is left in the channel's inbox")
    public static class WriteAgainstDrain {
        private final CalmConnection connection = new CalmConnection();
        private final Rendezvous start = new Rendezvous();

        public WriteAgainstDrain() {
            connection.channel().write(Buffer.wrap(new byte[1]));
        }

        @Actor
        public void loop() {
            start.meet();
            connection.runUntilIdle();
        }

        @Actor
        public void write() {
            start.meet();
            connection.channel().write(Buffer.wrap(new byte[1]));
        }

        @Arbiter
        public void look(I_Result result) {
            connection.runUntilIdle();
            result.r1 = connection.bytesAtPeer();
            connection.shutDown();
        }
    }

    @JCStressTest
    @State
    @Outcome(id = "true, true, true", expect = ACCEPTABLE, desc = "It is settled, released, and sent if it succeeded")
    public static class WriteAgainstShutdown {
        private final CalmConnection connection = new CalmConnection();
        private final Rendezvous start = new Rendezvous();
        private final Buffer message = Buffer.wrap(new byte[1]);
        private Future<Channel> written;

        @Actor
        public void loop() {
            start.meet();
            connection.shutDown();
        }

        @Actor
        public void write() {
            start.meet();
            written = connection.channel().writeWithFuture(message);
        }

        @Arbiter
        public void look(ZZZ_Result result) {
            result.r1 = written.isDone();
            result.r2 = message.isReleased();
            result.r3 = written.isSuccess() == (connection.bytesAtPeer() == 1);
        }
    }
}
