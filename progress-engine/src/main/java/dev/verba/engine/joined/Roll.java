package dev.verba.engine.joined;

import dev.verba.engine.bootstrap.Deaths;
import dev.verba.engine.transport.connect.PortConnection;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Rank 0's list of who has come. A rank that dies while the others are awaited may come again. */
final class Roll {
    private static final int MAX_RANGES_SHOWN = 20;

    /**
     * What a rank says of itself.
     *
     * @param endpoints where it listens if the job is to outlive its ranks, and otherwise empty
     */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared or changed.
    record Hello(int rank, int size, int millisLeft, String host, byte[] endpoints) {
        static Hello read(ByteBuffer note) {
            var _ = ControlNote.kind(note);
            return new Hello(
                    note.getInt(), note.getInt(), note.getInt(), ControlNote.text(note), ControlNote.bytes(note));
        }

        ControlNote note() {
            return new ControlNote(ControlNote.Kind.HELLO)
                    .with(rank)
                    .with(size)
                    .with(millisLeft)
                    .with(host)
                    .with(endpoints);
        }
    }

    /** A rank that is waiting. */
    record Entry(Hello hello, PortConnection line, long deadlineNanos) {}

    private final int size;
    private final boolean tolerant;
    private final SortedMap<Integer, Entry> present = new TreeMap<>();
    private String lastRefusal = "";

    Roll(int size, boolean tolerant) {
        this.size = size;
        this.tolerant = tolerant;
    }

    /** {@return null if it is on the list now, and otherwise why not} */
    @Nullable
    String admit(Hello hello, PortConnection line) {
        Entry earlier = present.get(hello.rank());
        String refusal = null;
        if (hello.size() != size) {
            refusal = "rank " + hello.rank() + " was given the size " + hello.size() + ", but rank 0 the size " + size;
        } else if (earlier != null && earlier.line().isSilent()) {
            refusal = "two processes claim to be rank " + hello.rank()
                    + "; give each rank its own number, and each job its own secret or port";
        } else if ((hello.endpoints().length > 0) != tolerant) {
            refusal = "ranks 0 and " + hello.rank() + " differ in " + Deaths.TOLERATED.name();
        } else {
            if (earlier != null) {
                earlier.line().close();
            }
            present.put(hello.rank(), new Entry(hello, line, System.nanoTime() + hello.millisLeft() * 1_000_000L));
        }
        lastRefusal = refusal == null ? lastRefusal : " One caller was refused: " + refusal + ".";
        return refusal;
    }

    Collection<Entry> entries() {
        return present.values();
    }

    boolean isFull() {
        if (present.size() == size - 1) {
            forgetTheGone();
        }
        return present.size() == size - 1;
    }

    /** {@return whether a rank that is still there will wait no longer} */
    boolean isOverdue() {
        if (hasOverdueEntry()) {
            forgetTheGone();
        }
        return hasOverdueEntry();
    }

    private boolean hasOverdueEntry() {
        long now = System.nanoTime();
        return present.values().stream().anyMatch(entry -> now - entry.deadlineNanos() >= 0);
    }

    private void forgetTheGone() {
        for (Entry entry : List.copyOf(present.values())) {
            if (!entry.line().isSilent()) {
                entry.line().close();
                present.remove(entry.hello().rank());
            }
        }
    }

    /** {@return a sentence or two on who is missing} */
    String absentees() {
        forgetTheGone();
        BitSet missing = new BitSet();
        missing.set(1, size);
        present.keySet().forEach(missing::clear);
        List<String> ranges = new ArrayList<>();
        for (int first = missing.nextSetBit(0); first >= 0 && ranges.size() <= MAX_RANGES_SHOWN; ) {
            int end = missing.nextClearBit(first);
            ranges.add(ranges.size() == MAX_RANGES_SHOWN ? "..." : first + (end - first > 2 ? "-" + (end - 1) : ""));
            first = missing.nextSetBit(end - first > 2 ? end : first + 1);
        }
        return (missing.cardinality() == 1 ? "rank " : "ranks ") + String.join(", ", ranges) + " of " + size
                + (missing.cardinality() == 1 ? " is" : " are") + " missing." + lastRefusal;
    }
}
