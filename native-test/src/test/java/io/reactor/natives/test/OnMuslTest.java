package io.reactor.natives.test;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Starts this JDK with musl as its only C library, and runs some of the contract there, with OpenSSL. */
@Tag("long")
class OnMuslTest extends Contract {
    private static final List<String> CASES = List.of(
            "EchoTest.serverEchoesEverySize",
            "EchoTest.mixedWritesKeepTheirOrderThroughAFullSocket",
            "UdpBurstTest.mixedSizesToManyPeers",
            "BootstrapTest.aPortInUseIsNamed",
            "TlsHandshakeTest.theCertificateIsChosenBySni",
            "OnMuslTest.openSslIsLoadedAndGlibcIsNot");

    @TempDir
    Path folder;

    @Test
    void transportsAndTlsWork() throws Exception {
        assumeTrue(Platform.isNativeLinux(transport), "needs one of Linux's native transports");
        assumeTrue(System.getProperty("os.arch").equals("amd64"), "the stand-ins for glibc's extras are for x86-64");
        List<String> command = onMusl();
        command.addAll(Programs.javaWithClassPath(
                "--enable-native-access=ALL-UNNAMED",
                "-Djdk.lang.Process.launchMechanism=FORK",
                ContractProcess.class.getName(),
                transport.name()));
        command.addAll(CASES);
        assertMentions(Programs.run(command), "passed " + CASES.getLast());
    }

    void openSslIsLoadedAndGlibcIsNot() throws IOException {
        String mapped = Files.readString(Path.of("/proc/self/maps"));
        assertMentions(mapped, "libssl.so.3");
        assertFalse(mapped.contains("libc.so.6"), mapped);
    }

    /** Returns the start of a command. The launcher looks for the JDK around the program that runs, which is the loader. */
    private List<String> onMusl() throws Exception {
        Platform.requireLinuxProgram("gcc");
        Path jdk = Path.of(System.getProperty("java.home"));
        Path loader = Files.copy(
                MuslTest.library(), Files.createDirectory(folder.resolve("bin")).resolve("loader"));
        Files.createSymbolicLink(folder.resolve("lib"), jdk.resolve("lib"));
        // It has the name of glibc's loader, which the JVM asks for.
        String extras = folder.resolve("ld-linux-x86-64.so.2").toString();
        String source = Path.of("src", "test", "resources", "glibc-extras.c").toString();
        Programs.run(List.of(
                "gcc", "-shared", "-fPIC", "-nostdlib", "-fno-builtin", "-fno-stack-protector", "-o", extras, source));
        String libraries =
                folder + ":" + jdk.resolve("lib") + ":" + jdk.resolve("lib/server") + ":/usr/lib/x86_64-linux-gnu";
        return new ArrayList<>(List.of(loader.toString(), "--library-path", libraries, "--preload", extras));
    }
}
