package dev.verba.engine.file;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A shared pointer for ranks on one host: an atomic counter in a mapped file that has lost its name. It needs no lock. */
final class MemoryPointer implements SharedPointer {
    private static final VarHandle VALUE = JAVA_LONG.varHandle();

    private final Arena arena = Arena.ofShared();
    private final MemorySegment value;

    private MemoryPointer(FileChannel channel) throws IOException {
        value = channel.map(FileChannel.MapMode.READ_WRITE, 0, Long.BYTES, arena);
    }

    /** {@return null if it cannot be made, or if other hosts might reach the path and get a copy of their own} */
    static @Nullable MemoryPointer create(Path path, long start) {
        var ownerOnly = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
        try (FileChannel channel = FileChannel.open(path, Set.of(CREATE_NEW, READ, WRITE), ownerOnly)) {
            // Written, not stored through the mapping, so that a full folder is an error and no fault.
            ByteBuffer first = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.nativeOrder());
            boolean written = channel.write(first.putLong(0, start)) == Long.BYTES;
            return written && Mount.ofPath(path).isLocal() ? new MemoryPointer(channel) : null;
        } catch (IOException _) {
            return null;
        }
    }

    /** {@return null if this rank cannot reach it} */
    static @Nullable MemoryPointer join(Path path) {
        try (FileChannel channel = FileChannel.open(path, READ, WRITE)) {
            return new MemoryPointer(channel);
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
