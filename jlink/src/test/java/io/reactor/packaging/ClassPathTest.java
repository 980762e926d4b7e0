package io.reactor.packaging;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** All the JARs together on the class path: as they are, merged, and relocated. */
@EnabledOnOs(OS.LINUX)
class ClassPathTest {
    private static final String GRANT = "--enable-native-access=ALL-UNNAMED";
    private static final String MAIN = "com.example.web.Web";

    private static Path target;
    private static Path plainJars;
    private static WebClient client;

    @BeforeAll
    static void build(@TempDir Path folder) throws Exception {
        target = Repository.withWorkingTree().build(Path.of("class-path"));
        plainJars = target.resolve("lib/*");
        client = new WebClient(folder);
    }

    @Test
    void plainJarsUseNativeCode() throws Exception {
        expectNativeAndSilent(1, Command.java(GRANT, "-cp", plainJars, MAIN));
    }

    @Test
    void aShadedJarNeedsNoFlag() throws Exception {
        expectNativeAndSilent(1, Command.java("-jar", target.resolve("shaded.jar")));
    }

    @Test
    void twoRelocatedCopiesBothUseNativeCode() throws Exception {
        String copies = target.resolve("first.jar") + File.pathSeparator + target.resolve("second.jar");
        String tests =
                Path.of(System.getProperty("test.folder"), "test-classes").toString();
        expectNativeAndSilent(
                2, Command.java(GRANT, "-cp", copies + File.pathSeparator + tests, BothCopies.class.getName()));
    }

    @Test
    void withoutAccessOneLineNamesTheFlag() throws Exception {
        expectFallback(GRANT, Command.java("-cp", plainJars, MAIN));
    }

    @ParameterizedTest
    @CsvSource({
        "native, 'merge META-INF/services) and start Java with " + GRANT + "'",
        "posix, the artifact io.reactor.native.posix on the class path"
    })
    void withoutAJarOneLineSaysWhatToDo(String missing, String advice) throws Exception {
        expectFallback(advice, Command.java("-cp", ModulePathTest.jarsWithout(target.resolve("lib"), missing), MAIN));
    }

    @ParameterizedTest
    @CsvSource({"os.name, Mac OS X", "os.name, Windows 11", "os.arch, riscv64"})
    void otherSystemsGetPureJava(String property, String value) throws Exception {
        expectFallback("this is " + value, Command.java(GRANT, "-D" + property + "=" + value, "-cp", plainJars, MAIN));
    }

    private static void expectNativeAndSilent(int copies, Command command) throws Exception {
        try (Server server = client.start(command)) {
            for (int i = 0; i < copies; i++) {
                client.expectNative(server);
            }
            assertEquals(List.of(), server.stop());
        }
    }

    private static void expectFallback(String reason, Command command) throws Exception {
        try (Server server = client.start(command)) {
            client.expectPureJava(server);
            ModulePathTest.assertOneLine(server.stop(), "INFO ", reason);
        }
    }

    static final class BothCopies {
        private BothCopies() {}

        static void main(String[] arguments) throws ReflectiveOperationException {
            for (String copy : List.of("first.", "second.")) {
                Class.forName(copy + MAIN).getMethod("main", String[].class).invoke(null, (Object) arguments);
            }
        }
    }
}
