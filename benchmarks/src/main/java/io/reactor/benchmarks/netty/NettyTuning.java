package io.reactor.benchmarks.netty;

import io.netty.util.ResourceLeakDetector;
import io.netty.util.Version;
import io.netty.util.internal.PlatformDependent;
import java.util.List;
import java.util.Objects;

/** The JVM flags that make Netty fastest, whatever they cost in safety. */
public final class NettyTuning {
    public static final List<String> JVM_FLAGS = List.of(
            "--enable-native-access=ALL-UNNAMED",
            // On JDK 25 Netty leaves Unsafe alone unless it is told otherwise.
            "--sun-misc-unsafe-memory-access=allow",
            "-Dio.netty.noUnsafe=false",
            "--add-opens=java.base/java.nio=ALL-UNNAMED",
            "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED",
            "-Dio.netty.tryReflectionSetAccessible=true",
            "-Dio.netty.leakDetection.level=disabled",
            "-Dio.netty.buffer.checkBounds=false",
            "-Dio.netty.buffer.checkAccessible=false",
            "-Dio.netty.jfr.enabled=false",
            "-Dio.netty.allocator.useCacheForAllThreads=true",
            "-Dio.netty.allocator.useCachedMagazinesForNonEventLoopThreads=true");

    private NettyTuning() {}

    /** Throws unless the flags took effect in this JVM, so that a slowed Netty is never measured. */
    public static void verify() {
        if (!PlatformDependent.hasUnsafe()) {
            throw new IllegalStateException(
                    "Netty runs without Unsafe", PlatformDependent.getUnsafeUnavailabilityCause());
        }
        if (ResourceLeakDetector.isEnabled()) {
            throw new IllegalStateException("Netty's leak detection is on");
        }
    }

    public static String version() {
        return Objects.requireNonNull(Version.identify().get("netty-common")).artifactVersion();
    }
}
