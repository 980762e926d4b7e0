module com.example.web {
    requires io.reactor.http;
    requires io.reactor.tls;
}
