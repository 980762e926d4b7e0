package io.reactor.benchmarks.report;

/** How a result stands to its goal. */
enum Verdict {
    MET("met"),
    /** Short of a goal of 1× by less than the noise. */
    LEVEL("level"),
    /** The median is met or behind, but the rounds disagree too much to say so. */
    UNCLEAR("unclear"),
    MISSED("missed"),
    BEHIND("behind");

    static final double NOISE = 0.05;

    final String word;

    Verdict(String word) {
        this.word = word;
    }

    static Verdict of(Result result, Goal goal) {
        Samples ratios = result.ratios();
        double ratio = ratios.median();
        if (ratio < 1 - NOISE) {
            return ratios.upperBound() < 1 ? BEHIND : UNCLEAR;
        }
        if (goal.onAThirdOfUserCpu() && !(result.share(Side::userNanos) <= 1.0 / 3)) {
            return MISSED;
        }
        if (ratio >= goal.ratio()) {
            return ratios.lowerBound() > (1 - NOISE) * goal.ratio() ? MET : UNCLEAR;
        }
        return goal.ratio() <= 1 ? LEVEL : MISSED;
    }

    /** Names it, and says which way it leans, or that only the user CPU falls short. */
    String describe(Result result, Goal goal) {
        boolean reached = result.ratios().median() >= goal.ratio();
        if (this == UNCLEAR) {
            return reached ? "perhaps met" : "perhaps behind";
        }
        return this == MISSED && reached ? "missed on user CPU" : word;
    }
}
