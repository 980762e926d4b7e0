package io.reactor.benchmarks.report;

/** How our p99 stands to the rival's. */
enum P99Verdict {
    NOT_BEHIND(""),
    /** The median is behind, but the rounds disagree too much to say so. */
    UNCLEAR("p99 perhaps behind"),
    BEHIND("p99 behind");

    final String words;

    P99Verdict(String words) {
        this.words = words;
    }

    static P99Verdict of(Result result) {
        Samples shares = result.p99Shares();
        if (shares.median() > 1 + Verdict.NOISE) {
            return shares.lowerBound() > 1 ? BEHIND : UNCLEAR;
        }
        return NOT_BEHIND;
    }
}
