package io.reactor.http.internal.exchange;

import io.reactor.base.Promise;
import io.reactor.base.internal.Nanos;
import io.reactor.base.internal.SerialExecutor;
import io.reactor.channel.Channel;
import io.reactor.channel.spi.CodecContext;
import io.reactor.codec.Compression;
import io.reactor.codec.ExpansionLimit;
import io.reactor.http.HttpException;
import io.reactor.http.HttpMessage;
import io.reactor.http.HttpRequest;
import io.reactor.http.HttpResponse;
import io.reactor.http.HttpServerCodec;
import io.reactor.http.HttpVersion;
import io.reactor.http.internal.Fields;
import io.reactor.http.internal.HttpDate;
import io.reactor.http.internal.Keyword;
import io.reactor.http.internal.Limits;
import io.reactor.http.internal.Messages;
import io.reactor.http.internal.Names;
import io.reactor.http.internal.Statuses;
import io.reactor.http.internal.Syntax;
import io.reactor.http.internal.Targets;
import java.nio.channels.ClosedChannelException;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A server's rules, for one request at a time: what is refused, {@code Expect}, which responses have a body, and {@code Date}. */
public final class ServerExchange extends Exchange {
    private enum State {
        IDLE,
        /** A head has come, and the application has not seen it yet. */
        GATHERING,
        /** The application has the request, and owes the head of a final response. */
        DUE,
        /** That head has been written, and the response or the request goes on. */
        ANSWERED
    }

    private final Settings settings;
    private State state = State.IDLE;
    private boolean isHead;
    private boolean isConnect;
    private boolean isUpgrade;
    private HttpVersion version = HttpVersion.HTTP_1_1;
    private List<String> acceptedCodings = List.of();
    private boolean continueDue;
    private boolean continueSent;
    private boolean switches;
    private boolean last;
    // The start of the period over which the rate of a body is measured. The bytes are negative until it begins.
    private long periodNanos;
    private long periodBytes;

    public ServerExchange(Settings settings) {
        super(settings.limits);
        this.settings = settings;
    }

    /** Returns whether the last request has been delivered to its end, and answered to the end. */
    public boolean isIdle() {
        return state == State.IDLE && !isHolding();
    }

    /** Returns whether the response is one after which the connection speaks another protocol. */
    public boolean switches() {
        return switches;
    }

    /** Returns whether no request can follow, because there is no telling what the client will send next. */
    public boolean isLast() {
        return last;
    }

    @Override
    void receiveHead(HttpMessage head) throws HttpException {
        var request = (HttpRequest) head;
        Fields fields = Messages.fields(request);
        state = State.GATHERING;
        version = request.version();
        isHead = request.method().equals("HEAD");
        isConnect = request.method().equals("CONNECT");
        isUpgrade = request.isUpgrade();
        continueSent = false;
        continueDue = fields.contains(Keyword.EXPECT) && expectsContinue(request);
        checkTarget(request);
        checkHost(fields);
        if (settings.compresses) {
            acceptedCodings = fields.getElements(Names.ACCEPT_ENCODING);
        }
        if (request.isStreamed()) {
            receiveBodyOf(request);
        } else {
            deliverWhole(request);
        }
    }

    @Override
    public void resume() {
        periodBytes = -1;
        super.resume();
        continueUnlessPaused();
    }

    @Override
    void gatheredSoFar(long bytes) {
        long nowNanos = ((SerialExecutor) ctx.eventLoop()).turnStartNanos();
        boolean begins = periodBytes < 0 || ctx.isReadPaused();
        if (!begins && nowNanos - periodNanos < Nanos.of(limits.idleTimeout())) {
            return;
        }
        if (!begins && (bytes - periodBytes) * 1e9 / (nowNanos - periodNanos) < settings.minBodyBytesPerSecond) {
            fail(new HttpException(
                    408, "The body came at less than " + settings.minBodyBytesPerSecond + " bytes a second"));
        }
        periodNanos = nowNanos;
        periodBytes = bytes;
    }

    @Override
    void deliveringHead() {
        state = State.DUE;
    }

    @Override
    void incomingEnded() {
        continueDue = false;
        if (state == State.ANSWERED && !isSending()) {
            state = State.IDLE;
        }
    }

    @Override
    void writeHead(HttpMessage head, @Nullable Promise<Channel> promise) {
        if (!(head instanceof HttpResponse response)) {
            throw new IllegalArgumentException("A server writes responses, not requests");
        }
        if (state != State.DUE && !ctx.channel().isOpen()) {
            // The close has answered in its place, which is no mistake of the writer's.
            response.release();
            settleLater(promise, new ClosedChannelException());
            return;
        }
        if (state != State.DUE) {
            throw new IllegalStateException("There is no unanswered request for the response " + response);
        }
        if (response.status() == 101 && !isUpgrade) {
            throw new IllegalStateException("The request did not offer an upgrade, so it cannot get a 101");
        }
        Messages.fields(response).remove(Keyword.TRANSFER_ENCODING);
        if (response.isInterim()) {
            writeInterim(response, promise);
        } else {
            writeFinal(response, promise);
        }
    }

    @Override
    void outgoingEnded() {
        isHead = false;
        if (!isReceiving()) {
            state = State.IDLE;
        }
    }

    @Override
    HttpException failing(HttpException cause) {
        ((CodecContext) ctx).runAsWrite(() -> {
            if (state != State.ANSWERED && !isClosed()) {
                refuse(cause.status(), Objects.requireNonNull(cause.getMessage()));
            }
        });
        return cause;
    }

    @Override
    void closing() {
        if ((state != State.DUE && state != State.GATHERING) || isClosed()) {
            return;
        }
        if (ctx.channel().closeCause() instanceof HttpException cause) {
            refuse(cause.status(), Objects.requireNonNull(cause.getMessage()));
        } else {
            refuse(500, Statuses.reason(500));
        }
    }

    private void receiveBodyOf(HttpRequest request) throws HttpException {
        boolean streams = isConnect || settings.streams.test(request);
        if (!streams) {
            checkDeclaredLength(request);
            periodBytes = -1;
        }
        if (streams || continueDue || !deliverIfComplete(request)) {
            beginIncoming(request, streams, null, ExpansionLimit.DEFAULT);
            continueUnlessPaused();
        }
    }

    /** A handler that has neither answered nor paused is waiting for the body. */
    private void continueUnlessPaused() {
        if (continueDue && !ctx.isReadPaused()) {
            ((CodecContext) ctx).runAsWrite(() -> {
                // Another thread may just have answered.
                if (continueDue && !ctx.isReadPaused()) {
                    writeInterim(HttpResponse.of(100), null);
                }
            });
        }
    }

    private void writeInterim(HttpResponse response, @Nullable Promise<Channel> promise) {
        boolean isContinue = response.status() == 100;
        if (version == HttpVersion.HTTP_1_0 || (isContinue && continueSent)) {
            response.release();
            settleLater(promise, null);
            return;
        }
        continueSent |= isContinue;
        continueDue &= !isContinue;
        response.headers().remove(Names.CONTENT_LENGTH);
        wire.send(Messages.withoutBody(response), promise);
    }

    private void writeFinal(HttpResponse response, @Nullable Promise<Channel> promise) {
        int status = response.status();
        Fields fields = Messages.fields(response);
        boolean switching = status == 101 || (isConnect && status < 300);
        boolean hasNoLength = switching || status == 204;
        boolean hasNoBody = hasNoLength || status == 304;
        boolean onlyDescribesBody = isHead && !response.isStreamed() && response.bodyLength() == 0;
        long length = response.isStreamed() || onlyDescribesBody ? declaredLength(response) : response.bodyLength();
        Compression coding =
                settings.compresses && !hasNoBody ? ContentCoding.negotiate(acceptedCodings, fields, length) : null;
        if (hasNoLength) {
            fields.remove(Names.CONTENT_LENGTH);
        } else if (!hasNoBody && !response.isStreamed() && !onlyDescribesBody) {
            if (coding != null) {
                ContentCoding.compressWhole(response, coding, ctx.allocator());
            }
            fields.setContentLength(response.bodyLength());
        }
        if (!fields.contains(Keyword.DATE)) {
            fields.addCheckedLine(HttpDate.inTurnOf((SerialExecutor) ctx.eventLoop()), Names.DATE.length());
        }
        if (continueDue && (switching || (status < 300 && response.isStreamed()))) {
            writeInterim(HttpResponse.of(100), null);
        }
        // A client that got no 100 may send its body or not, and one that was refused a tunnel may have begun to use
        // it.
        last |= continueDue || (isConnect && !switching);
        continueDue = false;
        switches = switching;
        state = State.ANSWERED;
        beginOutgoing(
                switching ? Messages.withoutBody(response) : response, length, isHead || hasNoBody, coding, promise);
    }

    private void refuse(int status, String reason) {
        last = true;
        writeFinal(HttpResponse.text(status, reason + "\n"), null);
    }

    private static boolean expectsContinue(HttpRequest request) throws HttpException {
        if (request.version() == HttpVersion.HTTP_1_0) {
            return false;
        }
        List<String> expectations = request.headers().getElements(Names.EXPECT);
        if (!expectations.stream().allMatch("100-continue"::equalsIgnoreCase)) {
            throw new HttpException(417, "No expectation but 100-continue is supported");
        }
        return request.isStreamed() && !expectations.isEmpty();
    }

    private void checkTarget(HttpRequest request) throws HttpException {
        String target = request.target();
        if (target.indexOf('#') >= 0) {
            // Some servers cut it off, so a path that was checked here would be another one behind a proxy.
            throw new HttpException(400, "The target has a fragment");
        }
        if (isConnect) {
            int colon = target.lastIndexOf(':');
            if (colon < 1 || !target.substring(colon + 1).matches("[0-9]{1,5}") || !Syntax.isHost(target)) {
                throw new HttpException(400, "The target of CONNECT is not a host and a port");
            }
        } else if (target.charAt(0) != '/'
                && !(target.equals("*") && request.method().equals("OPTIONS"))) {
            String authority = Targets.authority(target);
            if (authority == null || authority.isEmpty() || !Syntax.isHost(authority)) {
                throw new HttpException(400, "The target is neither a path nor a URL with a host");
            }
            checkHost(Messages.fields(request));
            // The target's host counts, so the application must not find another.
            request.headers().set(Names.HOST, authority);
        }
    }

    private void checkHost(Fields fields) throws HttpException {
        int host = fields.only(Keyword.HOST);
        boolean valid = host == Fields.NONE
                ? version == HttpVersion.HTTP_1_0
                : host != Fields.SEVERAL
                        && Syntax.isHost(fields.array(), fields.valueStart(host), fields.valueEnd(host));
        if (!valid) {
            throw new HttpException(400, "The request does not have exactly one valid Host");
        }
    }

    /** What {@link HttpServerCodec.Builder} sets. */
    public record Settings(
            Limits limits, Predicate<? super HttpRequest> streams, boolean compresses, int minBodyBytesPerSecond) {}
}
