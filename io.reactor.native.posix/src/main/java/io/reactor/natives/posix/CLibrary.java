package io.reactor.natives.posix;

import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.net.SocketException;

/** A C library, and the functions of it that every system's sockets use. */
public final class CLibrary {
    private static final CLibrary SYSTEM =
            new CLibrary(name -> Linker.nativeLinker().defaultLookup().find(name));

    final CFunction bind;
    final CFunction listen;
    final CFunction connect;
    final CFunction getsockname;
    final CFunction getpeername;
    final CFunction getsockopt;
    final CFunction setsockopt;
    final CFunction writev;
    final CFunction recvfrom;
    final CFunction sendto;
    final CFunction shutdown;
    final CFunction open;
    final CFunction openat;

    private final SymbolLookup symbols;
    private final CFunction close;
    private final CFunction strerror;

    public CLibrary(SymbolLookup symbols) {
        this.symbols = symbols;
        bind = function("bind");
        listen = function("listen");
        connect = function("connect");
        getsockname = function("getsockname");
        getpeername = function("getpeername");
        getsockopt = function("getsockopt");
        setsockopt = function("setsockopt");
        writev = function("writev");
        recvfrom = function("recvfrom");
        sendto = function("sendto");
        shutdown = function("shutdown");
        open = function("open");
        openat = function("openat");
        close = function("close");
        strerror = function("strerror");
    }

    /** Returns the one that the JVM runs on. */
    public static CLibrary system() {
        return SYSTEM;
    }

    public CFunction function(String name) {
        return new CFunction(symbols, name);
    }

    /** The descriptor is gone whatever the result, so this is never retried. */
    public void close(int descriptor) {
        close.call(descriptor, 0, 0, 0);
    }

    /** Returns the result of a call, or throws the error that it stands for. */
    public int check(long result) throws SocketException {
        if (result < 0) {
            throw new SocketException(describe((int) -result));
        }
        return (int) result;
    }

    /** Returns the system's words for an error number. */
    public String describe(int errno) {
        return RawMemory.stringAt(strerror.callLong(errno, 0, 0, 0));
    }

    SymbolLookup symbols() {
        return symbols;
    }
}
