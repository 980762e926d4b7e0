package io.reactor.stress.simulation;

import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;

/** Checks the order of its events. It passes each on first, so that its own mischief cannot disorder them. */
class Probe extends ChannelHandler {
    private enum Life {
        NEW,
        ADDED,
        REGISTERED,
        ACTIVE,
        INACTIVE,
        UNREGISTERED,
        REMOVED
    }

    final Application application;
    final Script script;
    ChannelHandlerContext context;
    boolean sawEnd;
    private final boolean fromTheStart;
    private Life life = Life.NEW;

    Probe(Application application, boolean fromTheStart) {
        this.application = application;
        this.script = application.script;
        this.fromTheStart = fromTheStart;
    }

    boolean isGone() {
        return life == Life.NEW || life == Life.REMOVED;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext ctx) {
        context = ctx;
        reach(Life.ADDED, life == Life.NEW);
        if (!fromTheStart) {
            react("added");
        }
    }

    @Override
    public void channelRegistered(ChannelHandlerContext ctx) {
        reach(Life.REGISTERED, life == Life.ADDED);
        ctx.fireChannelRegistered();
        react("registered");
    }

    @Override
    public void channelActive(ChannelHandlerContext ctx) {
        reach(Life.ACTIVE, life == Life.REGISTERED);
        ctx.fireChannelActive();
        react("active");
    }

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) {
        checkTakesInput();
        ctx.fireChannelRead(message);
        react("read");
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext ctx) {
        checkPresent();
        ctx.fireChannelReadComplete();
        react("read complete");
    }

    @Override
    public void channelInputEnded(ChannelHandlerContext ctx) {
        checkTakesInput();
        sawEnd = true;
        passEndOn(ctx);
        react("input ended");
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext ctx) {
        checkPresent();
        ctx.fireChannelWritabilityChanged();
        react("writability");
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
        application.noteError(cause);
        if (!application.swallowsErrors) {
            ctx.fireExceptionCaught(cause);
        }
        react("error");
    }

    @Override
    public void channelInactive(ChannelHandlerContext ctx) {
        reach(Life.INACTIVE, life == Life.ACTIVE);
        script.check(!ctx.channel().isOpen(), "an inactive channel is closed");
        script.check(!application.isActing(), "no handler hears of the close inside a call of its own");
        ctx.fireChannelInactive();
        react("inactive");
    }

    @Override
    public void channelUnregistered(ChannelHandlerContext ctx) {
        reach(Life.UNREGISTERED, life == Life.INACTIVE || life == Life.REGISTERED);
        ctx.fireChannelUnregistered();
        react("unregistered");
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext ctx) {
        reach(Life.REMOVED, life == Life.UNREGISTERED);
        react("removed");
    }

    void passEndOn(ChannelHandlerContext ctx) {
        ctx.fireChannelInputEnded();
    }

    final void react(String event) {
        application.react(this, event);
    }

    final void checkTakesInput() {
        checkPresent();
        script.check(
                life.compareTo(Life.ACTIVE) <= 0 && (life == Life.ACTIVE || !fromTheStart), "input comes while active");
        script.check(!sawEnd, "no input follows its end");
    }

    private void checkPresent() {
        script.check(!isGone(), "a handler gets events only between its adding and its removal");
    }

    private void reach(Life next, boolean isNextStep) {
        script.check(fromTheStart ? isNextStep : next.compareTo(life) > 0, "a channel's life keeps its order");
        script.check(next == Life.ADDED || life != Life.NEW, "a handler is added before all else");
        life = next;
    }
}
