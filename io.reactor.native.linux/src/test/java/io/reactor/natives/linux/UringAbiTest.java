package io.reactor.natives.linux;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.reflect.Field;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Has the C compiler compare all of {@link Uring} with the system's headers. */
@EnabledOnOs(OS.LINUX)
class UringAbiTest {
    private static final String PRELUDE = """
            #define _GNU_SOURCE
            #include <errno.h>
            #include <stddef.h>
            #include <sys/epoll.h>
            #include <sys/mman.h>
            #include <sys/socket.h>
            #include <sys/syscall.h>
            #include <linux/io_uring.h>
            #define SYS_IO_URING_SETUP __NR_io_uring_setup
            #define SYS_IO_URING_ENTER __NR_io_uring_enter
            #define SYS_IO_URING_REGISTER __NR_io_uring_register
            /* Only headers from Linux 6.15 on can check these two. */
            #ifndef IORING_FEAT_NO_IOWAIT
            #define IORING_FEAT_NO_IOWAIT (1 << 17)
            #define IORING_ENTER_NO_IOWAIT (1 << 7)
            #endif
            """;

    private final Map<String, Integer> claims = new TreeMap<>();

    @Test
    void constants() throws Exception {
        for (Field field : Uring.class.getDeclaredFields()) {
            claims.put(field.getName(), field.getInt(null));
        }
        assertEquals("", CCompiler.complaints(PRELUDE, claims));
    }

    @Test
    void layouts() throws Exception {
        for (Class<?> layout : Uring.class.getDeclaredClasses()) {
            String struct = "struct io_uring"
                    + layout.getSimpleName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
            for (Field field : layout.getDeclaredFields()) {
                String member = field.getName().toLowerCase(Locale.ROOT).replace("_off_", "_off.");
                claims.put(
                        member.equals("bytes") ? "sizeof(" + struct + ")" : "offsetof(" + struct + ", " + member + ")",
                        field.getInt(null));
            }
        }
        for (String alias : new String[] {"poll32_events", "accept_flags", "cancel_flags"}) {
            claims.put("offsetof(struct io_uring_sqe, " + alias + ")", Uring.Sqe.MSG_FLAGS);
        }
        claims.put("sizeof(struct __kernel_timespec)", 2 * Long.BYTES);
        claims.put("offsetof(struct __kernel_timespec, tv_nsec)", Long.BYTES);
        assertEquals("", CCompiler.complaints(PRELUDE, claims));
    }
}
