package io.reactor.natives.test;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One of the listeners of a {@link MixedServer}. */
record Service(Protocol protocol, boolean secure) {
    static final List<Service> ALL = Stream.of(Protocol.values())
            .flatMap(protocol -> Stream.of(new Service(protocol, false), new Service(protocol, true)))
            .toList();

    enum Protocol {
        FRAMES,
        HTTP_1,
        HTTP_2,
        WEBSOCKET
    }

    static List<Service> where(Predicate<Service> test) {
        return ALL.stream().filter(test).toList();
    }

    boolean isHttp() {
        return protocol == Protocol.HTTP_1 || protocol == Protocol.HTTP_2;
    }
}
