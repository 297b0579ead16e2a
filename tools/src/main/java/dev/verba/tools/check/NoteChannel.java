package dev.verba.tools.check;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.ObjIntConsumer;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Status;

/** Carries notes over the tool's own communicator, in order from each rank to each. Safe for any thread. */
final class NoteChannel {
    private static final int TAG = 0;

    /** Lets the reader attend to other things while notes keep coming. */
    private static final int NOTES_A_TURN = 1024;

    private static final long YIELD_NANOS = TimeUnit.MILLISECONDS.toNanos(2);
    private static final long MAX_SLEEP_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final int WAITED_PER_SLEEP = 32;

    private record Letter(int rank, Note note) {}

    private final Intracomm comm;
    private final ObjIntConsumer<Note> reader;
    private final Queue<Letter> outbox = new ConcurrentLinkedQueue<>();
    private final ReentrantLock sending = new ReentrantLock();
    private final ReentrantLock reading = new ReentrantLock();

    /** The reader is given each note and its sender, by one thread at a time. */
    NoteChannel(Intracomm comm, ObjIntConsumer<Note> reader) {
        this.comm = comm;
        this.reader = reader;
    }

    /** Leaves a note for the next {@link #send}. It makes no MPI call, so any lock may be held. */
    void post(int rank, Note note) {
        outbox.add(new Letter(rank, note));
    }

    /** Starts all posted notes on their way. It waits for no other rank. */
    void send() {
        sending.lock();
        try {
            for (Letter letter = outbox.poll(); letter != null; letter = outbox.poll()) {
                byte[] note = NoteCodec.encode(letter.note);
                comm.iSend(note, note.length, MPI.BYTE, letter.rank, TAG).free();
            }
        } finally {
            sending.unlock();
        }
    }

    /** Sends, and reads what has come, which also moves the program's messages on. {@return whether any note had} */
    boolean exchange() {
        send();
        if (!reading.tryLock()) {
            return false;
        }
        int notes = 0;
        try {
            for (Status next; notes < NOTES_A_TURN && (next = comm.iProbe(MPI.ANY_SOURCE, TAG)) != null; notes++) {
                byte[] note = new byte[next.getCount(MPI.BYTE)];
                comm.recv(note, note.length, MPI.BYTE, next.getSource(), TAG);
                reader.accept(NoteCodec.decode(note), next.getSource());
                send();
            }
        } finally {
            reading.unlock();
        }
        return notes > 0;
    }

    /** Exchanges notes until the condition holds. Like an MPI call, it cannot be interrupted. */
    @SuppressWarnings("ThreadPriorityCheck") // Nothing but speed relies on a yield.
    void exchangeUntil(BooleanSupplier condition) {
        boolean interrupted = false;
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (!exchange()) {
                long waited = System.nanoTime() - start;
                if (waited < YIELD_NANOS) {
                    Thread.yield();
                } else {
                    interrupted |= Thread.interrupted();
                    LockSupport.parkNanos(Math.min(waited / WAITED_PER_SLEEP, MAX_SLEEP_NANOS));
                }
            }
        }
        send();
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
