package io.reactor.parsers;

import static io.reactor.parsers.Bytes.concat;

import java.util.Arrays;
import java.util.List;

/** What Jazzer calls. An input is one byte for the setup, one for the cuts, and then what the parser reads. */
public final class FuzzTarget {
    private static final int SETTINGS_BYTES = 2;

    private static ParserContract<?> parser;

    private FuzzTarget() {}

    public static void fuzzerInitialize(String[] className) throws ReflectiveOperationException {
        parser = ParserContract.named(className[0]);
    }

    public static void fuzzerTestOneInput(byte[] input) throws Exception {
        if (input.length >= SETTINGS_BYTES) {
            check(parser, input);
        }
    }

    static byte[] inputOf(int setup, byte[] wire) {
        return concat(new byte[] {(byte) setup, (byte) wire.length}, wire);
    }

    private static <S> void check(ParserContract<S> contract, byte[] input) throws Exception {
        List<S> setups = contract.setups();
        S setup = setups.get(Math.floorMod(input[0], setups.size()));
        contract.check(setup, Arrays.copyOfRange(input, SETTINGS_BYTES, input.length), input[1]);
    }
}
