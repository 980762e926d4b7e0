package io.reactor.natives.linux;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.natives.posix.PosixSystem;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Has the C compiler compare our numbers and layouts with the system's headers. */
@EnabledOnOs(OS.LINUX)
class AbiTest {
    private static final String PRELUDE = """
            #define _GNU_SOURCE
            #include <errno.h>
            #include <fcntl.h>
            #include <linux/sockios.h>
            #include <netinet/in.h>
            #include <netinet/tcp.h>
            #include <netinet/udp.h>
            #include <sys/un.h>
            #include <stddef.h>
            #include <poll.h>
            #include <sys/epoll.h>
            #include <sys/eventfd.h>
            #include <sys/ioctl.h>
            #include <sys/socket.h>
            #include <sys/syscall.h>
            #include <sys/uio.h>
            #include <time.h>
            #define SYS_EPOLL_PWAIT2 __NR_epoll_pwait2
            """;

    private final Map<String, Integer> claims = new TreeMap<>();

    @Test
    void constants() throws Exception {
        Architecture architecture = Architecture.current();
        claims.put("__NR_sendto", architecture.sendtoNumber);
        claims.put("__NR_recvfrom", architecture.recvfromNumber);
        for (PosixSystem.Constant constant : PosixSystem.Constant.values()) {
            claims.put(constant.name(), new Linux(architecture).value(constant));
        }
        for (Field field : Linux.class.getDeclaredFields()) {
            if (field.getType() == int.class) {
                claims.put(field.getName(), field.getInt(null));
            }
        }
        for (String prefix : List.of("SOCK", "EFD")) {
            claims.put(prefix + "_NONBLOCK", Linux.O_NONBLOCK);
            claims.put(prefix + "_CLOEXEC", Linux.O_CLOEXEC);
        }
        claims.put("EPOLL_CLOEXEC", Linux.O_CLOEXEC);
        assertEquals("", complaints());
    }

    @Test
    void layouts() throws Exception {
        Architecture architecture = Architecture.current();
        claims.put("sizeof(struct epoll_event)", architecture.epollEventBytes);
        claims.put("offsetof(struct epoll_event, events)", 0);
        claims.put("offsetof(struct epoll_event, data)", architecture.epollDataOffset);
        claims.put("offsetof(struct pollfd, events)", Integer.BYTES);
        claims.put("sizeof(struct sockaddr_in)", posix("SocketAddresses", "V4_BYTES"));
        claims.put("offsetof(struct sockaddr_in, sin_port)", posix("SocketAddresses", "PORT_OFFSET"));
        claims.put("offsetof(struct sockaddr_in, sin_addr)", posix("SocketAddresses", "V4_ADDRESS_OFFSET"));
        claims.put("sizeof(struct sockaddr_in6)", posix("SocketAddresses", "V6_BYTES"));
        claims.put("offsetof(struct sockaddr_in6, sin6_port)", posix("SocketAddresses", "PORT_OFFSET"));
        claims.put("offsetof(struct sockaddr_in6, sin6_addr)", posix("SocketAddresses", "V6_ADDRESS_OFFSET"));
        claims.put("offsetof(struct sockaddr_in6, sin6_scope_id)", posix("SocketAddresses", "V6_SCOPE_OFFSET"));
        claims.put("sizeof(struct sockaddr_storage)", posix("Scratch", "ADDRESS_BYTES"));
        claims.put("sizeof(struct iovec)", posix("Scratch", "IOVEC_BYTES"));
        claims.put("offsetof(struct iovec, iov_len)", Long.BYTES);
        claims.put("offsetof(struct sockaddr, sa_family)", 0);
        claims.put("sizeof(sa_family_t)", Short.BYTES);
        claims.put("sizeof(socklen_t)", Integer.BYTES);
        claims.put("sizeof(struct mmsghdr)", LinuxDatagrams.HEADER_BYTES);
        claims.put("offsetof(struct msghdr, msg_namelen)", LinuxDatagrams.NAME_LENGTH_OFFSET);
        claims.put("offsetof(struct msghdr, msg_iov)", LinuxDatagrams.IOV_OFFSET);
        claims.put("offsetof(struct msghdr, msg_iovlen)", LinuxDatagrams.IOV_COUNT_OFFSET);
        claims.put("offsetof(struct msghdr, msg_control)", LinuxDatagrams.CONTROL_OFFSET);
        claims.put("offsetof(struct msghdr, msg_controllen)", LinuxDatagrams.CONTROL_LENGTH_OFFSET);
        claims.put("offsetof(struct mmsghdr, msg_len)", LinuxDatagrams.RECEIVED_LENGTH_OFFSET);
        claims.put("offsetof(struct cmsghdr, cmsg_level)", LinuxDatagrams.CONTROL_LEVEL_OFFSET);
        claims.put("offsetof(struct cmsghdr, cmsg_type)", LinuxDatagrams.CONTROL_TYPE_OFFSET);
        claims.put("CMSG_LEN(0)", LinuxDatagrams.CONTROL_DATA_OFFSET);
        claims.put("CMSG_SPACE(4)", LinuxDatagrams.CONTROL_BYTES);
        claims.put("offsetof(struct sockaddr_un, sun_path)", posix("SocketAddresses", "UNIX_PATH_OFFSET"));
        claims.put("sizeof(((struct sockaddr_un *) 0)->sun_path)", new Linux(architecture).unixPathBytes());
        claims.put("sizeof(struct linger)", 2 * Integer.BYTES);
        claims.put("sizeof(struct timespec)", 2 * Long.BYTES);
        claims.put("offsetof(struct timespec, tv_nsec)", Long.BYTES);
        assertEquals("", complaints());
    }

    @Test
    void aWrongNumberIsNoticed() throws Exception {
        claims.put("EPOLLIN", Linux.EPOLLOUT);
        assertTrue(complaints().contains("EPOLLIN is not 4"));
    }

    private static int posix(String className, String constant) throws ReflectiveOperationException {
        Field field = Class.forName(PosixSystem.class.getPackageName() + "." + className)
                .getDeclaredField(constant);
        field.setAccessible(true);
        return field.getInt(null);
    }

    private String complaints() throws Exception {
        return CCompiler.complaints(PRELUDE, claims);
    }
}
