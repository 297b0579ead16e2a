package dev.verba.launcher.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One output stream that many writers share without mixing their lines. A writer that stops in mid-line holds the
 * others off until it ends the line. If it takes too long, as with a prompt, or never does, the next writer starts on a
 * new line. A status line, which ends by erasing the rest of the line and returning to its start, holds nobody off, and is
 * erased before whatever comes next. No other bytes are ever added.
 */
public final class LineMerger {
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private static final byte[] ERASE = "\033[K".getBytes(UTF_8);
    private static final byte[] STATUS_END = "\033[K\r".getBytes(UTF_8);

    private final OutputStream out;

    /** The stream, of this merger or a sibling, that shows a status line. */
    private final AtomicReference<@Nullable OutputStream> status;

    private final ReentrantLock lock;
    private final Condition lineEnded;
    private final long patienceNanos;

    /** The writer whose line is unfinished, and until when the others wait for it. */
    private @Nullable Writer holder;

    private long heldUntilNanos;

    public LineMerger(OutputStream out) {
        this(out, PATIENCE);
    }

    LineMerger(OutputStream out, Duration patience) {
        this(out, new ReentrantLock(true), new AtomicReference<>(), patience.toNanos());
    }

    private LineMerger(
            OutputStream out, ReentrantLock lock, AtomicReference<@Nullable OutputStream> status, long patienceNanos) {
        this.status = status;
        this.out = out;
        this.lock = lock;
        this.lineEnded = lock.newCondition();
        this.patienceNanos = patienceNanos;
    }

    /** {@return a merger for another stream that never writes while this one does, since both may be one pipe} */
    public LineMerger sibling(OutputStream other) {
        return new LineMerger(other, lock, status, patienceNanos);
    }

    /** {@return a writer that starts each of its lines with the tag} */
    public Writer writer(String tag) {
        return new Writer(() -> tag);
    }

    /** The same, for a tag that changes. */
    public Writer writer(Supplier<String> tags) {
        return new Writer(tags);
    }

    /** One source of text, used by one thread. */
    public final class Writer implements Sink {
        private final Supplier<String> tags;

        private Writer(Supplier<String> tags) {
            this.tags = tags;
        }

        @Override
        public void write(byte[] bytes, int length) throws IOException, InterruptedException {
            lock.lock();
            try {
                awaitTurn();
                int end = Math.max(0, length - STATUS_END.length);
                boolean isStatus = Arrays.equals(bytes, end, length, STATUS_END, 0, STATUS_END.length);
                OutputStream shown = status.getAndSet(isStatus ? out : null);
                if (shown != null) {
                    shown.write(ERASE);
                    shown.flush();
                }
                writeTagged(bytes, length, !equals(holder));
                out.flush();
                if (isStatus || bytes[length - 1] == '\n') {
                    holder = null;
                    lineEnded.signalAll();
                } else if (!equals(holder)) {
                    holder = this;
                    heldUntilNanos = System.nanoTime() + patienceNanos;
                }
            } finally {
                lock.unlock();
            }
        }

        /** Says that an unfinished line will stay so. */
        @Override
        public void close() {
            lock.lock();
            try {
                if (equals(holder)) {
                    heldUntilNanos = System.nanoTime();
                    lineEnded.signalAll();
                }
            } finally {
                lock.unlock();
            }
        }

        private void awaitTurn() throws IOException, InterruptedException {
            while (holder != null && !equals(holder)) {
                long leftNanos = heldUntilNanos - System.nanoTime();
                if (leftNanos > 0) {
                    lineEnded.awaitNanos(leftNanos);
                } else {
                    out.write('\n');
                    holder = null;
                }
            }
        }

        private void writeTagged(byte[] bytes, int length, boolean atLineStart) throws IOException {
            byte[] tag = tags.get().getBytes(UTF_8);
            if (atLineStart) {
                out.write(tag);
            }
            int written = 0;
            for (int i = 1; tag.length > 0 && i < length; i++) {
                if (bytes[i - 1] == '\n') {
                    out.write(bytes, written, i - written);
                    out.write(tag);
                    written = i;
                }
            }
            out.write(bytes, written, length - written);
        }
    }
}
