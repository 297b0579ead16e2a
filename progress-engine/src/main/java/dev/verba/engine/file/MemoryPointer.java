package dev.verba.engine.file;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verba.engine.os.SharedFile;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A shared pointer for ranks on one host: an atomic counter in a mapped file that has lost its name. It needs no lock. */
final class MemoryPointer implements SharedPointer {
    private static final VarHandle VALUE = JAVA_LONG.varHandle();

    private final Arena arena = Arena.ofShared();
    private final MemorySegment value;

    private MemoryPointer(Path path, long reservedBytes) throws IOException {
        value = SharedFile.reserveAndMap(path, 0, reservedBytes, Long.BYTES, arena);
    }

    /** {@return null if it cannot be made, or if other hosts might reach the path and get a copy of their own} */
    static @Nullable MemoryPointer create(Path path, long start) {
        try {
            SharedFile.create(path);
            if (!Mount.ofPath(path).isLocal()) {
                return null;
            }
            MemoryPointer pointer = new MemoryPointer(path, Long.BYTES);
            VALUE.setVolatile(pointer.value, 0L, start);
            return pointer;
        } catch (IOException _) {
            return null;
        }
    }

    /** {@return null if this rank cannot reach it} */
    static @Nullable MemoryPointer join(Path path) {
        try {
            return new MemoryPointer(path, 0);
        } catch (IOException _) {
            return null;
        }
    }

    static void unlink(Path path) {
        try {
            Files.deleteIfExists(path);
        } catch (IOException _) {
            // The launcher removes what a job leaves.
        }
    }

    @Override
    public void add(FileOperation operation, long bytes, LongConsumer next) {
        long old = (long) VALUE.getAndAdd(value, 0L, bytes);
        operation.then(() -> next.accept(old));
    }

    @Override
    public void close() {
        arena.close();
    }
}
