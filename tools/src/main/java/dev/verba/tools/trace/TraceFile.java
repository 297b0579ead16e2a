package dev.verba.tools.trace;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;

/**
 * A trace that many processes add to, and that is whole JSON after each addition: under a lock, one write replaces the
 * closing brackets by more events and new brackets. If a process is killed in that write, the next mends the end.
 */
final class TraceFile {
    /** It begins every event, and occurs nowhere else. */
    static final String SEPARATOR = ",\n";

    static final String HEAD = "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
            + "{\"name\":\"process_labels\",\"ph\":\"M\",\"pid\":0,\"args\":{\"labels\":\"Verba MPI\"}}";
    static final String TAIL = "\n]}\n";

    private static final Duration LOCK_PATIENCE = Duration.ofSeconds(30);
    private static final long LOCK_NAP_NANOS = 200_000;

    /** A file lock belongs to a whole process, so ranks that are its threads must take turns as well. */
    private static final Object PROCESS_TURN = new Object();

    private interface Change {
        boolean make(RandomAccessFile file) throws IOException;
    }

    private final Path path;

    TraceFile(Path path) {
        this.path = path;
    }

    /** {@return whether this call made the file, which is not so if another rank has} */
    boolean create() throws IOException {
        return locked(file -> {
            boolean empty = file.length() == 0;
            if (empty) {
                file.write((HEAD + TAIL).getBytes(US_ASCII));
            }
            return empty;
        });
    }

    /** {@return false, having added nothing, if the file would outgrow the limit} */
    boolean append(String events, long limitBytes) throws IOException {
        byte[] bytes = (events + TAIL).getBytes(US_ASCII);
        return locked(file -> {
            long end = endOfEvents(file);
            boolean fits = end + bytes.length <= limitBytes;
            try {
                replaceFrom(file, end, fits ? bytes : TAIL.getBytes(US_ASCII));
            } catch (IOException diskFull) {
                replaceFrom(file, end, TAIL.getBytes(US_ASCII));
                throw diskFull;
            }
            return fits;
        });
    }

    private static void replaceFrom(RandomAccessFile file, long position, byte[] bytes) throws IOException {
        file.seek(position);
        file.write(bytes);
        file.setLength(position + bytes.length);
    }

    private long endOfEvents(RandomAccessFile file) throws IOException {
        for (long end = file.length() - SEPARATOR.length(); end >= HEAD.length(); end--) {
            if (hasAt(file, end, TAIL) || hasAt(file, end, SEPARATOR)) {
                return end;
            }
        }
        if (file.length() >= HEAD.length()) {
            return HEAD.length();
        }
        throw new IOException(path + " has been removed or emptied");
    }

    private static boolean hasAt(RandomAccessFile file, long position, String text) throws IOException {
        if (position + text.length() > file.length()) {
            return false;
        }
        byte[] found = new byte[text.length()];
        file.seek(position);
        file.readFully(found);
        return Arrays.equals(found, text.getBytes(US_ASCII));
    }

    /** It polls for the lock, since an interrupt of the program's thread would close a channel that waits. */
    private boolean locked(Change change) throws IOException {
        synchronized (PROCESS_TURN) {
            boolean interrupted = false;
            try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
                long deadline = System.nanoTime() + LOCK_PATIENCE.toNanos();
                while (file.getChannel().tryLock() == null) {
                    if (System.nanoTime() - deadline > 0) {
                        throw new IOException(
                                "another process has kept it locked for " + LOCK_PATIENCE.toSeconds() + " s");
                    }
                    interrupted |= Thread.interrupted(); // A set flag would turn the nap into a spin.
                    LockSupport.parkNanos(LOCK_NAP_NANOS);
                }
                return change.make(file);
            } finally {
                if (interrupted) {
                    Thread.currentThread().interrupt();
                }
            }
        }
    }
}
