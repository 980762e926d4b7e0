package io.reactor.benchmarks.report;

/** How a result stands to its goal. */
enum Verdict {
    MET("met"),
    /** Short of a goal of 1× by less than the noise. */
    LEVEL("level"),
    MISSED("missed"),
    BEHIND("behind");

    private static final double NOISE = 0.05;

    final String word;

    Verdict(String word) {
        this.word = word;
    }

    static Verdict of(Result result, Goal goal) {
        double ratio = result.ratios().median();
        if (ratio < 1 - NOISE) {
            return BEHIND;
        }
        if (goal.onAThirdOfUserCpu() && !(result.share(Side::userNanos) <= 1.0 / 3)) {
            return MISSED;
        }
        if (ratio >= goal.ratio()) {
            return MET;
        }
        return goal.ratio() <= 1 ? LEVEL : MISSED;
    }

    /** Names it, and says so if the ratio is reached and only the user CPU is not. */
    String describe(Result result, Goal goal) {
        return this == MISSED && result.ratios().median() >= goal.ratio() ? "missed on user CPU" : word;
    }

    static boolean isP99Behind(Result result) {
        return result.share(Side::p99Micros) > 1 + NOISE;
    }
}
