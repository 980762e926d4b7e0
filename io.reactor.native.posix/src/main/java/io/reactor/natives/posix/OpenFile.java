package io.reactor.natives.posix;

import io.reactor.channel.spi.NamedFile;
import io.reactor.natives.posix.PosixSystem.Constant;
import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The descriptor of a file that is being sent, or of a folder on the way to it. */
record OpenFile(CLibrary c, int descriptor) implements Closeable {
    /** Below a root it goes one name at a time, since O_NOFOLLOW covers only the last name of a path. */
    static OpenFile open(PosixSystem system, NamedFile file) throws IOException {
        Path path = file.path().toAbsolutePath();
        Path root = file.root();
        if (root == null) {
            return open(system, null, path, 0, file);
        }
        int noFollow = system.value(Constant.O_NOFOLLOW);
        int depth = root.getNameCount();
        OpenFile reached = open(system, null, root.resolve(path.getName(depth)), noFollow, file);
        while (++depth < path.getNameCount()) {
            try (OpenFile folder = reached) {
                reached = open(system, folder, path.getName(depth), noFollow, file);
            }
        }
        return reached;
    }

    @Override
    public void close() {
        c.close(descriptor);
    }

    private static OpenFile open(
            PosixSystem system, @Nullable OpenFile folder, Path name, int extraFlags, NamedFile goal)
            throws IOException {
        CLibrary c = system.library();
        // Non-blocking, in case a FIFO has taken the name.
        int flags = system.value(Constant.O_CLOEXEC) | system.value(Constant.O_NONBLOCK) | extraFlags;
        try (var arena = Arena.ofConfined()) {
            long text = arena.allocateFrom(ValueLayout.JAVA_BYTE, (name + "\0").getBytes(SocketAddresses.FILE_NAMES))
                    .address();
            int result = folder == null
                    ? c.open.callVariadic(text, flags, 0)
                    : c.openat.callVariadicFourth(folder.descriptor, text, flags, 0);
            if (result < 0) {
                throw new IOException("Cannot open " + goal.path() + ": " + c.describe(-result));
            }
            return new OpenFile(c, result);
        }
    }
}
