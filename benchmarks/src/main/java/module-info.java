module io.reactor.benchmarks {}
