package dev.verba.engine.os;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/**
 * Memory that the processes of a host share, as a mapped file. A mapping holds no descriptor, and outlives the file's name.
 * Arenas must be shared ones.
 */
public final class SharedFile {
    private static final int ZEROS_BYTES = 64 << 10;

    private SharedFile() {}

    /** Makes an empty file, for this user alone. */
    public static void create(Path file) throws IOException {
        try {
            Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        } catch (IOException e) {
            throw Descriptors.explain(e);
        }
    }

    /** Maps a file whose pages another process reserves. */
    public static MemorySegment map(Path file, long bytes, Arena arena) throws IOException {
        return reserveAndMap(file, 0, 0, bytes, arena);
    }

    /**
     * Fills a range with zeros, and maps the file's first {@code bytes}. Some process must reserve each page so before any
     * touches it: a full file system is then an exception here, and not a SIGBUS at the touch.
     */
    public static MemorySegment reserveAndMap(Path file, long from, long to, long bytes, Arena arena)
            throws IOException {
        return Uninterruptibly.call(() -> {
            try (FileChannel channel = open(file)) {
                ByteBuffer zeros = ByteBuffer.allocate((int) Math.min(to - from, ZEROS_BYTES));
                for (long at = from; at < to; ) {
                    at += channel.write(zeros.clear().limit((int) Math.min(to - at, zeros.capacity())), at);
                }
                return channel.map(FileChannel.MapMode.READ_WRITE, 0, bytes, arena);
            }
        });
    }

    private static FileChannel open(Path file) throws IOException {
        try {
            return FileChannel.open(file, READ, WRITE);
        } catch (IOException e) {
            throw Descriptors.explain(e);
        }
    }
}
