package io.reactor.budgets;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.InputStream;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Some methods are fast only while the compiler does not inline them. Each says why in its comment. */
class InliningTest {
    private static final int LONGEST_INLINED_BYTES = 325; // HotSpot's FreqInlineSize

    @ParameterizedTest
    @CsvSource({
        "io.reactor.channel.internal.Output, admit",
        "io.reactor.http.internal.HeadMarks, mark",
        "io.reactor.http.internal.http1.Http1Codec$Reader, decode"
    })
    void staysTooLongToInline(Class<?> type, String name) throws Exception {
        try (InputStream file = type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
            int bytes = ClassFile.of().parse(file.readAllBytes()).methods().stream()
                    .filter(method -> method.methodName().equalsString(name))
                    .flatMap(method -> method.findAttribute(Attributes.code()).stream())
                    .findFirst()
                    .orElseThrow()
                    .codeLength();
            assertTrue(bytes > LONGEST_INLINED_BYTES, name + " has only " + bytes + " bytes of code");
        }
    }
}
