package io.reactor.examples;

import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** Picks an example. Without one, it runs the {@link Demo}. */
@Command(
        name = "./run",
        description =
                "Runs an io.reactor example. Without a command: starts a server, talks to it, and prints the speed.",
        subcommands = {
            Echo.class,
            BlockingEcho.class,
            Frames.class,
            Greeter.class,
            Resp.class,
            StartTls.class,
            Udp.class,
            FileServer.class,
            Http.class,
            ReverseProxy.class,
            ConnectProxy.class,
            Get.class,
            Rtsp.class,
            GrpcEcho.class,
            Ws.class,
            WebChat.class,
            Chat.class,
            Proxy.class,
            Client.class
        })
final class Main implements Callable<Integer> {
    @CommandLine.Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Shows this help.")
    boolean help;

    private Main() {}

    static void main(String[] arguments) {
        int status = new CommandLine(new Main())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler(Main::report)
                .execute(arguments);
        if (status != 0) {
            System.exit(status);
        }
    }

    @Override
    public Integer call() throws InterruptedException, TimeoutException {
        Demo.run();
        return 0;
    }

    private static int report(Exception failure, CommandLine command, CommandLine.ParseResult parsed) {
        Throwable cause = failure instanceof CompletionException ? failure.getCause() : null;
        Throwable shown = cause != null ? cause : failure;
        command.getErr().println(Objects.requireNonNullElse(shown.getMessage(), shown.toString()));
        return 1;
    }
}
