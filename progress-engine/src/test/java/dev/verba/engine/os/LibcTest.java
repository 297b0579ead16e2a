package dev.verba.engine.os;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class LibcTest {
    @Test
    void everyFunctionIsSpelledAsInTheCLibrary() {
        for (Libc function : Libc.values()) {
            assertTrue(function.exists(), function::name);
        }
    }

    @Test
    void aFailureGivesMinusErrno() {
        assertEquals(-Errno.EFAULT, Libc.unlink.call(0));
        assertEquals(-Errno.EINVAL, Libc.munmap.call(0, 0));
    }

    @Test
    void thePageSizeIsTheSystems() {
        assertEquals(Libc.getpagesize.call(), Platform.PAGE_BYTES);
    }
}
