package mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ThrowingCodeTest {
    private final List<Boolean> seen = new ArrayList<>();

    @Test
    void aFinallyBlockKnowsWhichWayItWasEntered() {
        withFinally(false);
        assertThrows(IllegalStateException.class, () -> withFinally(true));
        assertEquals(List.of(false, true), seen);
    }

    @Test
    void soDoesAResource() throws Exception {
        withResource(false);
        assertThrows(IllegalStateException.class, () -> withResource(true));
        assertEquals(List.of(false, true), seen);
    }

    @Test
    void aHandlerCountsOnlyIfItThrowsOn() {
        handling();
        assertThrows(IllegalArgumentException.class, this::throwingOn);
        assertEquals(List.of(false, true), seen);
    }

    private void withFinally(boolean fail) {
        try {
            work(fail);
        } finally {
            look();
        }
    }

    private void withResource(boolean fail) throws Exception {
        try (AutoCloseable _ = this::look) {
            work(fail);
        }
    }

    private void handling() {
        try {
            work(true);
        } catch (IllegalStateException e) {
            look();
        }
    }

    private void throwingOn() {
        try {
            work(true);
        } catch (IllegalStateException e) {
            look();
            throw new IllegalArgumentException(e);
        }
    }

    private static void work(boolean fail) {
        if (fail) {
            throw new IllegalStateException();
        }
    }

    private void look() {
        seen.add(ThrowingCode.isRunning());
    }
}
