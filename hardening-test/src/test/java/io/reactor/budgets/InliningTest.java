package io.reactor.budgets;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.InputStream;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import org.junit.jupiter.api.Test;

/** Small writes are fast only while the compiler does not inline {@code Output.admit}, whose comment says why. */
class InliningTest {
    private static final int LONGEST_INLINED_BYTES = 325; // HotSpot's FreqInlineSize

    @Test
    void admittingAWriteStaysTooLongToInline() throws Exception {
        Class<?> type = Class.forName("io.reactor.channel.internal.Output");
        try (InputStream file = type.getResourceAsStream("Output.class")) {
            int bytes = ClassFile.of().parse(file.readAllBytes()).methods().stream()
                    .filter(method -> method.methodName().equalsString("admit"))
                    .flatMap(method -> method.findAttribute(Attributes.code()).stream())
                    .findFirst()
                    .orElseThrow()
                    .codeLength();
            assertTrue(bytes > LONGEST_INLINED_BYTES, "It has only " + bytes + " bytes of code");
        }
    }
}
