package io.reactor.http.internal.http1;

import io.reactor.base.Promise;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.http.HttpException;
import io.reactor.http.HttpRequest;
import io.reactor.http.HttpResponse;
import io.reactor.http.HttpVersion;
import io.reactor.http.internal.Fields;
import io.reactor.http.internal.Keyword;
import io.reactor.http.internal.Messages;
import io.reactor.http.internal.Names;
import io.reactor.http.internal.exchange.ServerExchange;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A server's HTTP/1.1 connection: one exchange after another, until one of the two sides has had enough. */
public final class Http1Server extends Http1Codec {
    private final ServerExchange server;
    private HttpVersion clientVersion = HttpVersion.HTTP_1_1;
    private boolean closesAfterExchange;
    private boolean closesAfterResponse;
    private boolean sendingUntilClose;

    public Http1Server(ServerExchange.Settings settings) {
        super(new ServerExchange(settings), false);
        server = (ServerExchange) exchange;
    }

    @Override
    boolean takesHead() {
        // Under a drain, the head that had begun is still read.
        return server.isIdle() && (!closesAfterExchange || parser.hasBegun());
    }

    @Override
    void headArrived(Fields fields, HttpVersion version, Buffer in) throws HttpException {
        if (parser.isResponse()) {
            throw new HttpException(400, "A response came where a request was due");
        }
        clientVersion = version;
        closesAfterExchange |= !keepsAlive(fields, version);
        BodyParser body = BodyParser.of(fields, version, false, server.limits);
        if (body != null && parser.method().equals("CONNECT")) {
            throw new HttpException(400, "CONNECT cannot have a body");
        }
        receive(Messages.received(newRequest(), version, fields), body, in);
    }

    @Override
    void betweenMessages() {
        if (server.isIdle() && closesAfterExchange && !parser.hasBegun()) {
            // The request outlasted its response. A close would pass what later handlers still hold of it; an end
            // follows that.
            ctx.shutdownOutput();
            passEndOn();
        } else if (server.isIdle() && peerEnded && !hasUnreadInput()) {
            passEndOn();
        }
    }

    @Override
    Wait awaited() {
        if (server.isIdle()) {
            return parser.hasBegun() ? Wait.HEAD : Wait.NEXT_REQUEST;
        }
        return server.isReceiving() ? Wait.BODY : peerEnded ? Wait.ANSWER : Wait.NOTHING;
    }

    @Override
    void timedOut(Wait wait) {
        if (wait == Wait.HEAD || wait == Wait.BODY) {
            String what = wait == Wait.HEAD ? "The head took more than " : "The body stood still for ";
            server.fail(new HttpException(408, what + timeoutText(wait)));
        } else {
            ctx.channel().close();
        }
    }

    @Override
    void drain() {
        closesAfterExchange = true;
        if (server.isIdle() && !parser.hasBegun()) {
            ctx.close();
        }
    }

    @Override
    public void send(Object message, @Nullable Promise<Channel> promise) {
        noteProgress();
        if (message instanceof HttpResponse response) {
            if (server.switches()) {
                switched = true;
            } else if (!response.isInterim()) {
                settleConnection(response);
            }
            writer.writeHead(response, clientVersion == HttpVersion.HTTP_1_1, promise);
        } else {
            writer.writePart(message, promise);
        }
    }

    @Override
    public void outgoingEnded() {
        sendingUntilClose = false;
        if (closesAfterResponse || (closesAfterExchange && server.isIdle() && !switched)) {
            ctx.close();
        } else {
            super.outgoingEnded();
            readLater();
        }
    }

    @Override
    public void close(ChannelHandlerContext ctx) {
        closesAfterExchange = true;
        if (sendingUntilClose) {
            // The client would take an orderly end for the end of the body.
            ctx.channel().abort();
        } else {
            super.close(ctx);
        }
    }

    private void settleConnection(HttpResponse response) {
        Fields fields = Messages.fields(response);
        boolean isOld = clientVersion == HttpVersion.HTTP_1_0;
        boolean saysClose = fields.containsToken(Keyword.CONNECTION, "close");
        sendingUntilClose = isOld && response.isStreamed() && !fields.contains(Names.CONTENT_LENGTH);
        closesAfterResponse = saysClose || server.isLast();
        closesAfterExchange |= closesAfterResponse || sendingUntilClose;
        if (closesAfterExchange && !saysClose) {
            if (fields.containsToken(Names.CONNECTION, "keep-alive")) {
                fields.remove(Names.CONNECTION);
            }
            fields.add(Names.CONNECTION, "close");
        } else if (isOld && !closesAfterExchange && !fields.containsToken(Names.CONNECTION, "keep-alive")) {
            fields.add(Names.CONNECTION, "keep-alive");
        }
    }

    private HttpRequest newRequest() throws HttpException {
        try {
            return HttpRequest.of(parser.method(), parser.target());
        } catch (IllegalArgumentException e) {
            throw new HttpException(400, Objects.requireNonNull(e.getMessage()));
        }
    }
}
