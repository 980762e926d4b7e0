package io.reactor.stress.races;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.infra.runners.TestList;

/** The same races for a moment each on two plain threads, since jcstress takes seconds just to start. */
class QuickRacesTest {
    private static final int MAX_ROUNDS = 3_000;
    private static final long BUDGET_NANOS = TimeUnit.MILLISECONDS.toNanos(150);

    static Collection<String> races() {
        return TestList.tests();
    }

    @ParameterizedTest
    @MethodSource("races")
    void onlyListedOutcomesOccur(String name) throws Exception {
        Class<?> race = Class.forName(name.replaceFirst("Races\\.", "Races\\$"));
        List<Method> actors = methods(race, Actor.class);
        List<Method> arbiters = methods(race, Arbiter.class);
        assertEquals(2, actors.size());
        Class<?> resultType = Stream.concat(actors.stream(), arbiters.stream())
                .flatMap(method -> Stream.of(method.getParameterTypes()))
                .findFirst()
                .orElseThrow();
        List<String> listed = List.of(race.getAnnotation(Outcome.class).id());

        long start = System.nanoTime();
        for (int done = 0; done < MAX_ROUNDS && System.nanoTime() - start < BUDGET_NANOS; ) {
            var rounds = new ArrayList<Round>();
            for (; rounds.size() < 50; done++) {
                rounds.add(new Round(
                        race.getConstructor().newInstance(),
                        resultType.getConstructor().newInstance(),
                        new Rendezvous()));
            }
            for (var actor : actors.stream().map(method -> play(method, rounds)).toList()) {
                actor.get();
            }
            for (Round round : rounds) {
                for (Method arbiter : arbiters) {
                    round.call(arbiter);
                }
                assertTrue(listed.contains(round.result.toString()), name + " ended with " + round.result);
            }
        }
    }

    private static List<Method> methods(Class<?> race, Class<? extends Annotation> role) {
        return Stream.of(race.getMethods())
                .filter(method -> method.isAnnotationPresent(role))
                .toList();
    }

    private static FutureTask<Void> play(Method actor, List<Round> rounds) {
        var task = new FutureTask<Void>(() -> {
            for (Round round : rounds) {
                round.start.meet();
                round.call(actor);
            }
            return null;
        });
        Thread.ofPlatform().daemon().start(task);
        return task;
    }

    private record Round(Object state, Object result, Rendezvous start) {
        void call(Method method) throws ReflectiveOperationException {
            method.invoke(state, method.getParameterCount() == 0 ? new Object[0] : new Object[] {result});
        }
    }
}
