package io.reactor.channel;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.Future;
import java.io.InputStream;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EmptyTransferTest extends PipelineFixture {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void itSucceedsOnlyAfterEarlierWrites(boolean throughAHandler) {
        if (throughAHandler) {
            pipeline.addLast(new Batcher());
        }
        embedded.setOutboundCredit(0);
        channel.write("earlier");
        var transfer = Transfer.of(InputStream.nullInputStream());
        Future<Channel> written = channel.writeWithFuture(transfer);
        while (!transfer.isReleased()) {
            embedded.runPendingTasks();
            LockSupport.parkNanos(100_000);
        }
        assertFalse(written.isDone());

        embedded.setOutboundCredit(2);
        assertTrue(written.isSuccess());
    }
}
