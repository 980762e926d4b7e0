package io.reactor.natives.macos;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.natives.posix.CFunction;
import io.reactor.natives.posix.CLibrary;
import io.reactor.natives.posix.PosixSystem;
import io.reactor.natives.posix.PosixSystem.Constant;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Compares our numbers, layouts and functions with the macOS headers, for each processor. */
@ParameterizedClass(name = "{0}")
@EnumSource(MacCompiler.class)
class AbiTest {
    private final Darwin darwin = new Darwin(new CLibrary(_ -> Optional.empty()));
    private final StringBuilder claims = new StringBuilder();

    @Parameter
    MacCompiler compiler;

    @TempDir
    Path folder;

    @Test
    void constants() throws Exception {
        for (Constant constant : Constant.values()) {
            if (darwin.value(constant) == PosixSystem.ABSENT) {
                claims.append("#ifdef %1$s\n#error %1$s exists\n#endif\n".formatted(constant));
            } else {
                claim(constant == Constant.TCP_KEEPIDLE ? "TCP_KEEPALIVE" : constant.name(), darwin.value(constant));
            }
        }
        for (Field field : Darwin.class.getDeclaredFields()) {
            if (field.getType() == int.class && !Modifier.isPrivate(field.getModifiers())) {
                claim(field.getName(), field.getInt(null));
            }
        }
        // The shared code opens a file for reading by giving no mode.
        claim("O_RDONLY", 0);
        checkClaims();
    }

    @Test
    void eventLayouts() throws Exception {
        claim("sizeof(struct kevent)", Kevents.BYTES);
        claimField("kevent", "ident", Kevents.IDENT_OFFSET, Long.BYTES);
        claimField("kevent", "filter", Kevents.FILTER_OFFSET, Short.BYTES);
        claimField("kevent", "flags", Kevents.FLAGS_OFFSET, Short.BYTES);
        claimField("kevent", "fflags", Kevents.FFLAGS_OFFSET, Integer.BYTES);
        claimField("kevent", "udata", Kevents.UDATA_OFFSET, Long.BYTES);
        claimField("timespec", "tv_sec", 0, Long.BYTES);
        claimField("timespec", "tv_nsec", Long.BYTES, Long.BYTES);
        checkClaims();
    }

    @Test
    void addressLayouts() throws Exception {
        byte[] header = new byte[2];
        darwin.writeFamily(MemorySegment.ofArray(header), 'f', 'l');
        assertEquals('f', darwin.readFamily(MemorySegment.ofArray(header)));
        claimField("sockaddr", "sa_len", new String(header, UTF_8).indexOf('l'), 1);
        claimField("sockaddr", "sa_family", new String(header, UTF_8).indexOf('f'), 1);
        claim("sizeof(struct sockaddr_storage)", shared("Scratch.ADDRESS_BYTES"));
        claim("sizeof(struct sockaddr_in)", shared("SocketAddresses.V4_BYTES"));
        claimField("sockaddr_in", "sin_port", shared("SocketAddresses.PORT_OFFSET"), Short.BYTES);
        claimField("sockaddr_in", "sin_addr", shared("SocketAddresses.V4_ADDRESS_OFFSET"), 4);
        claim("sizeof(struct sockaddr_in6)", shared("SocketAddresses.V6_BYTES"));
        claimField("sockaddr_in6", "sin6_port", shared("SocketAddresses.PORT_OFFSET"), Short.BYTES);
        claimField("sockaddr_in6", "sin6_addr", shared("SocketAddresses.V6_ADDRESS_OFFSET"), 16);
        claimField("sockaddr_in6", "sin6_scope_id", shared("SocketAddresses.V6_SCOPE_OFFSET"), Integer.BYTES);
        claimField("sockaddr_un", "sun_path", shared("SocketAddresses.UNIX_PATH_OFFSET"), darwin.unixPathBytes());
        checkClaims();
    }

    @Test
    void argumentLayouts() throws Exception {
        claim("sizeof(socklen_t)", Integer.BYTES);
        claim("sizeof(off_t)", Long.BYTES);
        claim("sizeof(struct iovec)", shared("Scratch.IOVEC_BYTES"));
        claimField("iovec", "iov_len", Long.BYTES, Long.BYTES);
        claim("sizeof(struct linger)", 2 * Integer.BYTES);
        claimField("linger", "l_onoff", 0, Integer.BYTES);
        claim("sizeof(struct ip_mreq)", 2 * Integer.BYTES);
        claimField("ip_mreq", "imr_interface", Integer.BYTES, Integer.BYTES);
        claim("sizeof(struct ipv6_mreq)", 5 * Integer.BYTES);
        claimField("ipv6_mreq", "ipv6mr_interface", 4 * Integer.BYTES, Integer.BYTES);
        claim(
                "__builtin_types_compatible_p(typeof(sendfile), int(int, int, off_t, off_t *, struct sf_hdtr *, int))",
                1);
        checkClaims();
    }

    /** On arm64 a variadic function that is called as a fixed one reads garbage, which no run on Linux would show. */
    @Test
    void functionsAreCalledAsTheyAreDeclared() throws Exception {
        String sources = sourcesOf("io.reactor.native.macos") + sourcesOf("io.reactor.native.posix");
        Set<String> names = functionNames();
        String declarations = declarationsOf(names);
        for (String name : names) {
            Matcher declared = declaration(name).matcher(declarations);
            assertTrue(declared.find(), name + " has another name in the library:\n" + declarations);
            Set<String> calls = Pattern.compile("\\b" + name + "\\s*\\.(call\\w*)\\(")
                    .matcher(sources)
                    .results()
                    .map(call -> call.group(1))
                    .collect(toSet());
            if (declared.group(2).contains("...")) {
                int fixed = declared.group(2).split(",", -1).length - 1;
                assertEquals(
                        Set.of(Map.of(2, "callVariadic", 3, "callVariadicFourth")
                                .get(fixed)),
                        calls,
                        name);
            } else if (declared.group(1).equals("i32")) {
                assertTrue(Set.of("call").containsAll(calls), name + " returns an int: " + calls);
            } else {
                assertTrue(!calls.isEmpty() && Set.of("callLong", "callInto").containsAll(calls), name + ": " + calls);
            }
        }
    }

    @Test
    void theSystemLibraryExportsEveryFunction() throws Exception {
        compiler.compile(folder, programUsing(functionNames()));
    }

    @Test
    void faultsAreNoticed() throws Exception {
        claim("AF_INET", 2);
        checkClaims();
        claim("AF_INET6", 10);
        assertTrue(assertThrows(MacCompiler.Rejected.class, this::checkClaims)
                .getMessage()
                .contains("AF_INET6 is not 10"));

        String linuxOnly = "int accept4(void);\n" + programUsing(List.of("accept4"));
        assertTrue(assertThrows(MacCompiler.Rejected.class, () -> compiler.compile(folder, linuxOnly))
                .getMessage()
                .contains("_accept4"));

        // On x86-64 the headers bind this one to fstat$INODE64.
        String renamed = new String(
                compiler.compile(
                        folder, "#include <sys/stat.h>\n" + programUsing(List.of("fstat")), "-S", "-emit-llvm"),
                UTF_8);
        assertEquals(
                compiler == MacCompiler.ARM64,
                declaration("fstat").matcher(renamed).find());
    }

    private void claim(String expression, int value) {
        claims.append("_Static_assert((%1$s) == %2$d, \"%1$s is not %2$d\");\n".formatted(expression, value));
    }

    private void claimField(String struct, String field, int offset, int bytes) {
        claim("offsetof(struct %s, %s)".formatted(struct, field), offset);
        claim("sizeof(((struct %s *) 0)->%s)".formatted(struct, field), bytes);
    }

    private void checkClaims() throws Exception {
        compiler.compile(folder, claims.toString(), "-c");
    }

    private Set<String> functionNames() throws ReflectiveOperationException {
        var names = new TreeSet<String>();
        for (Object holder : List.of(darwin, darwin.library())) {
            for (Field field : holder.getClass().getDeclaredFields()) {
                if (field.getType() == CFunction.class) {
                    Object name = valueOf(CFunction.class.getDeclaredField("name"), valueOf(field, holder));
                    assertEquals(field.getName(), name, "Calls are found in the sources by this name");
                    names.add(field.getName());
                }
            }
        }
        assertTrue(names.containsAll(List.of("kevent", "bind")), names::toString);
        return names;
    }

    private String declarationsOf(Collection<String> names) throws Exception {
        return new String(compiler.compile(folder, programUsing(names), "-S", "-emit-llvm"), UTF_8);
    }

    /** Matches LLVM's declaration of a function that keeps its name. The groups are its result and its parameters. */
    private static Pattern declaration(String name) {
        return Pattern.compile("declare.* (\\w+) @(?:%1$s|\"\\\\01_%1$s\")\\((.*)\\)".formatted(name));
    }

    private static String programUsing(Collection<String> names) {
        return names.stream()
                .collect(joining(", ", "void *volatile used[] = {", "};\nint main(void) { return !used[0]; }\n"));
    }

    private static String sourcesOf(String module) throws IOException {
        var text = new StringBuilder();
        try (Stream<Path> files = Files.walk(Path.of("..", module, "src", "main", "java"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                text.append(Files.readString(file));
            }
        }
        return text.toString();
    }

    /** Reads a constant of the posix module, given as {@code Class.FIELD}. */
    private static int shared(String name) throws ReflectiveOperationException {
        String[] parts = name.split("\\.", 2);
        return (int) valueOf(
                Class.forName(CLibrary.class.getPackageName() + "." + parts[0]).getDeclaredField(parts[1]), null);
    }

    private static Object valueOf(Field field, Object holder) throws IllegalAccessException {
        field.setAccessible(true);
        return field.get(holder);
    }
}
