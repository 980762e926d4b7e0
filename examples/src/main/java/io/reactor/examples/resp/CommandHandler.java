package io.reactor.examples.resp;

import io.reactor.channel.ChannelEvent;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.TypedHandler;
import io.reactor.codec.CodecException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Answers each command. Pipelining takes no code: the replies of one turn leave together, and commands wait while a
 * client is behind with reading.
 */
final class CommandHandler extends TypedHandler<Command> {
    private static final Reply PONG = new Reply.Status("PONG");
    private static final Reply WRONG_COUNT = new Reply.Failure("ERR wrong number of arguments");
    private static final int MAX_QUOTED_CHARS = 64;
    /** redis-benchmark asks for these two. They say that nothing is saved to disk. */
    private static final Map<String, String> SETTINGS = Map.of("save", "", "appendonly", "no");

    private final Store store;

    CommandHandler(Store store) {
        super(Command.class);
        this.store = store;
    }

    @Override
    protected void messageReceived(ChannelHandlerContext ctx, Command command) {
        switch (command.name()) {
            case "quit" -> {
                ctx.write(Reply.OK);
                ctx.close();
            }
            // A web page can make a browser send HTTP here, and the lines of its body would run as commands.
            case "post", "host:" -> ctx.close();
            default -> ctx.write(answer(command));
        }
    }

    private Reply answer(Command command) {
        try {
            return execute(command.name(), command.arguments());
        } catch (NumberFormatException | ArithmeticException _) {
            return new Reply.Failure("ERR value is not an integer or out of range");
        }
    }

    private Reply execute(String name, List<String> args) {
        int count = args.size();
        return switch (name) {
            case "ping" -> count == 0 ? PONG : echo(args);
            case "echo" -> echo(args);
            case "get" -> count == 1 ? store.get(args.getFirst()) : WRONG_COUNT;
            case "mget" -> count > 0 ? store.getAll(args) : WRONG_COUNT;
            case "set" -> count == 2 ? store.set(Map.of(args.getFirst(), args.getLast())) : WRONG_COUNT;
            case "mset" -> count > 0 && count % 2 == 0 ? store.set(pairs(args)) : WRONG_COUNT;
            case "incr" -> count == 1 ? store.add(args.getFirst(), 1) : WRONG_COUNT;
            case "decr" -> count == 1 ? store.add(args.getFirst(), -1) : WRONG_COUNT;
            case "incrby" -> count == 2 ? store.add(args.getFirst(), Store.parseInteger(args.getLast())) : WRONG_COUNT;
            case "del" -> count > 0 ? store.delete(args) : WRONG_COUNT;
            case "exists" -> count > 0 ? store.countPresent(args) : WRONG_COUNT;
            case "dbsize" -> count == 0 ? store.size() : WRONG_COUNT;
            case "config" -> count == 2 ? config(args.getFirst(), args.getLast()) : WRONG_COUNT;
            default -> unknown(name);
        };
    }

    private static Reply echo(List<String> args) {
        return args.size() == 1 ? new Reply.Bulk(args.getFirst()) : WRONG_COUNT;
    }

    private static Map<String, String> pairs(List<String> args) {
        var entries = new HashMap<String, String>();
        for (int i = 0; i < args.size(); i += 2) {
            entries.put(args.get(i), args.get(i + 1));
        }
        return entries;
    }

    private static Reply config(String verb, String setting) {
        if (!verb.equalsIgnoreCase("get")) {
            return unknown("config " + verb);
        }
        String value = SETTINGS.get(setting);
        return new Reply.Array(value == null ? List.of() : List.of(new Reply.Bulk(setting), new Reply.Bulk(value)));
    }

    private static Reply unknown(String name) {
        String quoted = name.substring(0, Math.min(name.length(), MAX_QUOTED_CHARS));
        return new Reply.Failure("ERR unknown command '" + quoted + "'");
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
        if (cause instanceof CodecException) {
            ctx.write(new Reply.Failure("ERR Protocol error: " + cause.getMessage())); // the decoder then closes
        } else {
            ctx.fireExceptionCaught(cause);
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
        if (event == ChannelEvent.DRAIN) {
            ctx.close();
        } else {
            ctx.fireUserEventTriggered(event);
        }
    }
}
