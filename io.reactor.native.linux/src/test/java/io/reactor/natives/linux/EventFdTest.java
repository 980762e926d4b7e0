package io.reactor.natives.linux;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class EventFdTest {
    @Test
    void aLateSignalMissesTheNextOwnerOfTheNumber() throws IOException {
        var closed = new EventFd();
        closed.close();
        var successor = new EventFd();
        try {
            closed.signal();
            successor.signal();
            String state = Files.readString(Path.of("/proc/self/fdinfo/" + successor.descriptor));
            assertTrue(state.matches("(?s).*eventfd-count:\\s+1\n.*"), state);
        } finally {
            successor.close();
        }
    }
}
