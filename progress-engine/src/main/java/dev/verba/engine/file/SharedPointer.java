package dev.verba.engine.file;

import java.util.function.LongConsumer;

/** The position in the view that all ranks share. Moving it needs no call by any other rank. */
sealed interface SharedPointer permits MemoryPointer, ServedPointer {
    /** Adds bytes to it, and makes the operation's next step one that gets the old position. */
    void add(FileOperation operation, long bytes, LongConsumer next);

    /** No rank may still be using it. */
    void close();
}
