package io.reactor.channel.spi;

import java.io.IOException;

/** What a back end reports to its channel, on the loop. */
public interface EndpointResults {
    void connected();

    /** Asked before memory is taken for input. If the answer is no, the endpoint has been told to stop receiving. */
    boolean hasRoomForInput();

    /** Hands over a buffer, a message, or for a listener the accepted {@link Endpoint}. */
    void received(Object message);

    void receiveBatchEnded();

    /** Receiving lacks descriptors or memory for now. It stops until it is asked for again. */
    void receivePostponed(Throwable cause);

    void inputEnded();

    /** The connection broke after the input delivered so far. */
    void receiveFailed(IOException cause);

    /** The send queue has moved. */
    void sent();

    /** Output is over, and nothing in the queue is lent to the kernel. Input may go on. */
    void sendFailed(IOException cause);

    /** The first datagram in the queue cannot be sent. This takes it out, and {@link #sent} must follow. */
    void datagramNotSent(IOException cause);

    /** A send met the refusal of an earlier datagram, and is tried again. */
    void earlierDatagramRefused(IOException cause);

    /** A datagram could not be received, or an earlier one was refused. */
    void datagramLost(Throwable cause);

    /** The endpoint is of no more use. */
    void failed(Throwable cause);

    /** The socket is closed, and the kernel has given back all memory. */
    void closed();
}
