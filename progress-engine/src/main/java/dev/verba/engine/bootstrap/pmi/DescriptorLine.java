package dev.verba.engine.bootstrap.pmi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.verba.engine.bootstrap.Exit;
import dev.verba.engine.os.Libc;
import dev.verba.engine.os.Uninterruptibly;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;

/** PMI-1 over the descriptor that Slurm and Hydra name in {@code PMI_FD}, which only libc can reach. */
public final class DescriptorLine implements PmiLine {
    private static final Duration OUTPUT_GRACE = Duration.ofMillis(200);

    private final int descriptor;
    private volatile boolean closed;

    public DescriptorLine(int descriptor) {
        this.descriptor = descriptor;
    }

    @Override
    public void write(byte[] message) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment rest = arena.allocateFrom(JAVA_BYTE, message);
            while (rest.byteSize() > 0) {
                rest = rest.asSlice(transfer(Libc.write, rest));
            }
        }
    }

    @Override
    public int read(byte[] into) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment buffer = arena.allocate(into.length);
            int count = (int) transfer(Libc.read, buffer);
            MemorySegment.copy(buffer, JAVA_BYTE, 0, into, 0, count);
            return count == 0 ? -1 : count;
        }
    }

    /** PMI-1's abort carries no text, so the rank shows the message itself. */
    @Override
    public void abort(int status, String message) {
        Exit.print(message);
        // Hydra drops the output that it has not yet passed on when it hears of an abort.
        Uninterruptibly.sleep(OUTPUT_GRACE);
        try {
            if (!closed) {
                write(PmiMessage.command("abort")
                        .with("exitcode", Exit.status(status))
                        .bytes());
            }
        } catch (IOException e) {
            Exit.print("The launcher could not be told to end the other ranks: " + e.getMessage());
        } finally {
            Exit.halt(status);
        }
    }

    /** The descriptor is the launcher's, and goes with the process. */
    @Override
    public void close() {
        closed = true;
    }

    private long transfer(Libc function, MemorySegment bytes) throws IOException {
        long count = function.call(descriptor, bytes.address(), bytes.byteSize());
        if (count < 0) {
            throw new IOException("PMI_FD " + descriptor + " gives errno " + -count);
        }
        return count;
    }
}
