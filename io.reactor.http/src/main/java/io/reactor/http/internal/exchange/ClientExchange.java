package io.reactor.http.internal.exchange;

import io.reactor.base.Promise;
import io.reactor.channel.Channel;
import io.reactor.codec.Compression;
import io.reactor.codec.ExpansionLimit;
import io.reactor.http.HttpClientCodec;
import io.reactor.http.HttpException;
import io.reactor.http.HttpMessage;
import io.reactor.http.HttpRequest;
import io.reactor.http.HttpResponse;
import io.reactor.http.internal.Fields;
import io.reactor.http.internal.Keyword;
import io.reactor.http.internal.Limits;
import io.reactor.http.internal.Messages;
import io.reactor.http.internal.Names;
import io.reactor.http.internal.Targets;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.ArrayDeque;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A client's rules: what a request must say, which request a response answers, and which responses are delivered. */
public final class ClientExchange extends Exchange {
    private static final byte[] ACCEPTED_CODINGS = Fields.checkedLine(Names.ACCEPT_ENCODING, ContentCoding.ACCEPTED);

    private final Settings settings;
    private final ArrayDeque<Sent> unanswered = new ArrayDeque<>(2);
    private @Nullable SocketAddress server;
    private byte @Nullable [] serverHost;

    public ClientExchange(Settings settings) {
        super(settings.limits);
        this.settings = settings;
    }

    /** Notes the address that the application named, for requests that have no {@code Host}. */
    public void connectingTo(SocketAddress remote) {
        server = remote;
    }

    /** Returns the request that the next response answers, or null. */
    @Nullable
    public Sent oldestUnanswered() {
        return unanswered.peekFirst();
    }

    /** Returns whether a request has been written to its end, and its response has not been delivered to the end. */
    public boolean awaitsResponse() {
        return unanswered.size() > (isSending() ? 1 : 0);
    }

    @Override
    void writeHead(HttpMessage head, @Nullable Promise<Channel> promise) {
        if (!(head instanceof HttpRequest request)) {
            throw new IllegalArgumentException("A client writes requests, not responses");
        }
        Sent previous = unanswered.peekLast();
        if (previous != null && (previous.isUpgrade || previous.isConnect || previous.closes)) {
            throw new IllegalStateException(
                    "No request can follow one that may switch protocols or close the connection");
        }
        Fields fields = Messages.fields(request).remove(Keyword.TRANSFER_ENCODING);
        boolean isConnect = request.method().equals("CONNECT");
        long length = request.isStreamed() ? declaredLength(request) : request.bodyLength();
        if (!request.isStreamed()
                && (length > 0 || fields.contains(Keyword.CONTENT_LENGTH) || expectsBody(request.method()))) {
            fields.setContentLength(request.bodyLength());
        }
        if (!fields.contains(Keyword.HOST)) {
            addHost(fields, request.target(), isConnect);
        }
        boolean decodes = settings.decompresses
                && !isConnect
                && !fields.contains(Names.ACCEPT_ENCODING)
                && !fields.contains(Names.RANGE);
        if (decodes) {
            fields.addCheckedLine(ACCEPTED_CODINGS, Names.ACCEPT_ENCODING.length());
        }
        unanswered.addLast(new Sent(
                request.method().equals("HEAD"),
                isConnect,
                request.isUpgrade(),
                fields.containsToken(Keyword.CONNECTION, "close"),
                request.isStreamed() && fields.containsToken(Keyword.EXPECT, "100-continue"),
                decodes));
        beginOutgoing(request, length, false, null, promise);
    }

    @Override
    void outgoingEnded() {}

    @Override
    void receiveHead(HttpMessage head) throws HttpException {
        var response = (HttpResponse) head;
        Sent request = unanswered.peekFirst();
        if (request == null) {
            throw unasked();
        }
        if (response.isInterim()) {
            if (settings.deliversInterim || (request.awaitsContinue && response.status() == 100)) {
                ctx.fireChannelRead(response);
            } else {
                response.release();
            }
        } else if (response.isStreamed()) {
            boolean decodes = request.decodes && Messages.fields(response).contains(Keyword.CONTENT_ENCODING);
            Compression coding = decodes ? ContentCoding.takeCoding(response.headers()) : null;
            boolean streams = (request.isConnect && response.status() < 300) || settings.streams.test(response);
            if (!streams) {
                checkDeclaredLength(response);
            }
            if (streams || coding != null || !deliverIfComplete(response)) {
                beginIncoming(response, streams, coding, settings.expansionLimit);
            }
        } else {
            deliverWhole(response);
        }
    }

    @Override
    void deliveringHead() {}

    @Override
    void incomingEnded() {
        unanswered.removeFirst();
    }

    @Override
    HttpException failing(HttpException cause) {
        if (cause.status() == 502 || cause.status() == 504) {
            return cause;
        }
        var failure = new HttpException(502, "Bad response: " + cause.getMessage());
        failure.initCause(cause.getCause());
        return failure;
    }

    public static HttpException unasked() {
        return new HttpException(502, "The server sent something that answers no request");
    }

    private void addHost(Fields fields, String target, boolean isConnect) {
        String authority = Targets.authority(target);
        if (isConnect) {
            fields.add(Names.HOST, target);
        } else if (authority != null) {
            fields.add(Names.HOST, authority.substring(authority.lastIndexOf('@') + 1));
        } else {
            if (serverHost == null) {
                serverHost = Fields.checkedLine(Names.HOST, hostOfServer());
            }
            fields.addCheckedLine(serverHost, Names.HOST.length());
        }
    }

    private String hostOfServer() {
        if (server == null && !ctx.channel().isActive() && ctx.channel().isOpen()) {
            throw new IllegalStateException("A request that is written before the connect needs a Host");
        }
        if (!((server != null ? server : ctx.channel().remoteAddress()) instanceof InetSocketAddress address)) {
            return "localhost";
        }
        String name = Targets.host(address);
        return address.getPort() == 80 || address.getPort() == 443 ? name : name + ":" + address.getPort();
    }

    private static boolean expectsBody(String method) {
        return method.equals("POST") || method.equals("PUT") || method.equals("PATCH");
    }

    /** What a request's response depends on. */
    public record Sent(
            boolean isHead,
            boolean isConnect,
            boolean isUpgrade,
            boolean closes,
            boolean awaitsContinue,
            boolean decodes) {}

    /** What {@link HttpClientCodec.Builder} sets. */
    public record Settings(
            Limits limits,
            Predicate<? super HttpResponse> streams,
            boolean decompresses,
            ExpansionLimit expansionLimit,
            boolean deliversInterim) {}
}
