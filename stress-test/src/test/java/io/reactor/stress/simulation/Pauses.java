package io.reactor.stress.simulation;

import io.reactor.channel.ReadPause;
import java.util.ArrayList;
import java.util.List;

/** The application's pauses, and the check that they hold. */
final class Pauses {
    /** A decoder that is removed hands on its bytes even during a pause. */
    boolean leftoversMayCome;

    private final Script script;
    private final List<Held> held = new ArrayList<>();

    Pauses(Script script) {
        this.script = script;
    }

    void add(ReadPause pause, boolean inForce) {
        var added = new Held(pause);
        added.inForce = inForce;
        held.add(added);
    }

    void resumeAny() {
        if (!held.isEmpty()) {
            held.remove(script.below(held.size())).pause.resume();
        }
    }

    void resumeAll() {
        while (!held.isEmpty()) {
            resumeAny();
        }
    }

    void readOne() {
        if (!held.isEmpty()) {
            Held chosen = script.pick(held);
            chosen.allowedMessages++;
            chosen.pause.readOne();
        }
    }

    /** A pause from another thread holds for whatever the loop takes up after its call has returned. */
    void noteBetweenTurns() {
        held.forEach(each -> each.inForce = true);
    }

    void noteMessage() {
        for (Held each : held) {
            if (each.inForce && !leftoversMayCome) {
                script.check(each.allowedMessages-- > 0, "no message arrives during a pause");
            }
        }
    }

    private static final class Held {
        final ReadPause pause;
        boolean inForce;
        int allowedMessages;

        Held(ReadPause pause) {
            this.pause = pause;
        }
    }
}
