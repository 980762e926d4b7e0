package io.reactor.http.internal.http1;

import io.reactor.base.Promise;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.spi.CodecContext;
import io.reactor.http.HttpException;
import io.reactor.http.HttpMessage;
import io.reactor.http.HttpRequest;
import io.reactor.http.HttpResponse;
import io.reactor.http.HttpVersion;
import io.reactor.http.internal.Fields;
import io.reactor.http.internal.Messages;
import io.reactor.http.internal.exchange.ClientExchange;
import java.io.EOFException;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/** A client's HTTP/1.1 connection, on which requests may be pipelined. */
public final class Http1Client extends Http1Codec {
    private final ClientExchange client;
    private boolean responseIsLast;
    private boolean responseSwitches;
    private boolean draining;
    private boolean finished;

    public Http1Client(ClientExchange.Settings settings) {
        super(new ClientExchange(settings), true);
        client = (ClientExchange) exchange;
    }

    @Override
    public void connect(
            ChannelHandlerContext ctx, SocketAddress remote, @Nullable SocketAddress local, Promise<Channel> promise) {
        client.connectingTo(remote);
        ctx.connect(remote, local, promise);
    }

    @Override
    boolean takesHead() {
        return !finished && !client.isHolding();
    }

    @Override
    void headArrived(Fields fields, HttpVersion version, Buffer in) throws HttpException {
        ClientExchange.Sent request = client.oldestUnanswered();
        if (request == null || !parser.isResponse()) {
            throw ClientExchange.unasked();
        }
        int status = parser.status();
        if (status == 101 && !request.isUpgrade()) {
            throw new HttpException(502, "The server switched protocols without being asked to");
        }
        responseSwitches = status == 101 || (request.isConnect() && status / 100 == 2);
        boolean hasNoBody = responseSwitches || request.isHead() || status < 200 || status == 204 || status == 304;
        if (request.isHead() || status == 304) {
            // It frames nothing here, but whoever passes the response on relies on it.
            long _ = fields.contentLength();
        }
        BodyParser body = hasNoBody ? null : BodyParser.of(fields, version, true, client.limits);
        responseIsLast = request.closes() || !keepsAlive(fields, version) || (body != null && body.runsUntilClose());
        receive(Messages.received(HttpResponse.of(status), version, fields), body, in);
    }

    @Override
    public void incomingEnded() {
        switched = responseSwitches;
        // Bytes that came before the next request must never pass for its response.
        finished = !switched && (responseIsLast || (client.oldestUnanswered() == null && hasUnreadInput()));
        if (finished) {
            ((CodecContext) ctx).announceClose();
        }
    }

    @Override
    void betweenMessages() {
        boolean over = finished || (peerEnded && !hasUnreadInput());
        if (client.oldestUnanswered() != null) {
            if (over) {
                var unanswered = new HttpException(502, "The server ended the connection before it answered a request");
                unanswered.initCause(new EOFException());
                client.fail(unanswered);
            }
        } else if (parser.hasBegun()) {
            client.fail(ClientExchange.unasked());
        } else if (over || (draining && !client.isSending())) {
            passEndOn();
        }
    }

    @Override
    Wait awaited() {
        return !client.awaitsResponse() ? Wait.NOTHING : client.isReceiving() ? Wait.BODY : Wait.HEAD;
    }

    @Override
    void timedOut(Wait wait) {
        String what = wait == Wait.HEAD ? "No response came within " : "The response's body stood still for ";
        client.fail(new HttpException(504, what + timeoutText(wait)));
    }

    @Override
    void drain() {
        draining = true;
        ((CodecContext) ctx).announceClose();
        closeIfDrained();
    }

    @Override
    public void write(ChannelHandlerContext ctx, Object message, @Nullable Promise<Channel> promise) {
        if (finished && message instanceof HttpRequest request) {
            request.release();
            throw new IllegalStateException("The server takes no more requests on this connection");
        }
        super.write(ctx, message, promise);
    }

    @Override
    public void send(Object message, @Nullable Promise<Channel> promise) {
        if (message instanceof HttpMessage request) {
            writer.writeHead(request, true, promise);
        } else {
            writer.writePart(message, promise);
        }
    }

    @Override
    public void outgoingEnded() {
        super.outgoingEnded();
        if (switched) {
            readLater();
        } else {
            closeIfDrained();
        }
    }

    private void closeIfDrained() {
        if (draining && client.oldestUnanswered() == null && !client.isSending()) {
            ctx.close();
        }
    }
}
