package io.reactor.benchmarks.load;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResponseCheckTest {
    private static final String SIZED = "HTTP/1.1 200 OK\r\nContent-Length: ";
    private static final String CHUNKED = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n";

    @ParameterizedTest
    @ValueSource(strings = {SIZED + "5\r\n\r\nhello", CHUNKED + "2\r\nhe\r\n3\r\nllo\r\n0\r\n\r\n"})
    void takesTheRightResponseAtAnySplit(String response) throws IOException {
        for (int split = 0; split < response.length(); split++) {
            var check = new ResponseCheck(bytes("hello"));
            assertFalse(check.take(bytes(response.substring(0, split))));
            assertTrue(check.take(bytes(response.substring(split))));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "HTTP/1.1 404 Not Found\r\n",
                SIZED + "5\r\n\r\nhellO",
                SIZED + "4\r\n\r\nhell",
                SIZED + "6\r\n\r\nhello!",
                SIZED + "5\r\n\r\nhello!",
                CHUNKED + "2\r\nhe\r\n0\r\n\r\n",
                CHUNKED + "2\r\nhello\r\n"
            })
    void refusesAnyOther(String response) {
        assertThrows(IOException.class, () -> new ResponseCheck(bytes("hello")).take(bytes(response)));
    }

    private static ByteBuffer bytes(String text) {
        return ByteBuffer.wrap(text.getBytes(US_ASCII));
    }
}
