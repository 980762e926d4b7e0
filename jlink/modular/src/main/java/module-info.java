module com.example.echo {
    requires io.reactor.channel;
}
