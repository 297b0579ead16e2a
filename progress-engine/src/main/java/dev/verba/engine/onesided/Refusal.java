package dev.verba.engine.onesided;

import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;
import java.util.List;

/** Why a target has left its memory alone. */
enum Refusal {
    NONE,
    OUTSIDE_WINDOW,
    OUTSIDE_EPOCH,
    MEMORY_FREED;

    private static final List<Refusal> ALL = List.of(values());

    static Refusal of(long code) {
        return ALL.get((int) code);
    }

    int code() {
        return ordinal();
    }

    Mistake explain(int rank, long offset, long bytes) {
        String opening = "Rank " + rank + " refused an access of " + bytes + " bytes at byte " + offset + ": ";
        return switch (this) {
            case OUTSIDE_WINDOW ->
                new Mistake(
                        ErrorClass.RMA_RANGE,
                        opening + "no one block of its window holds them. In a dynamic window, the displacement is an"
                                + " address from MPI.getAddress on that rank, in memory that is attached there.");
            case OUTSIDE_EPOCH ->
                new Mistake(
                        ErrorClass.RMA_SYNC,
                        opening
                                + "it has no epoch open for this rank. Give MPI.MODE_NOSUCCEED on every rank or on none.");
            case MEMORY_FREED ->
                new Mistake(
                        ErrorClass.BUFFER,
                        opening + "its window's memory has been freed. Free the window before its memory.");
            case NONE -> throw new IllegalStateException("nothing was refused");
        };
    }
}
