package dev.verba.tools.trace;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import mpi.MPI;
import mpi.tool.Call;
import mpi.tool.ToolContext;

/**
 * One rank's events in Chrome's trace format, on their way to the file. A rank is a process there, and each of its
 * threads a lane. Any thread may call it.
 */
final class Timeline {
    /** A thread that finds more than this waiting writes it out itself, which bounds the memory. */
    private static final int MAX_WAITING_CHARS = 1 << 20;

    /** Polls with less between them become one slice. */
    private static final long POLL_GAP_NANOS = 50_000;

    private final int rank;
    private final int size;
    private final long epochNanos;
    private final TraceOutput output;

    @SuppressWarnings("ThreadLocalUsage") // Ranks may share a JVM, and each numbers its own threads.
    private final ThreadLocal<Long> lane = ThreadLocal.withInitial(this::newLane);

    private final Set<Slice> underWay = new HashSet<>();
    private final Map<Long, Slice> innermostOfLane = new HashMap<>();
    private final Map<Long, Slice> pollsOfLane = new HashMap<>();
    private final Queue<Long> freeLanes = new PriorityQueue<>();
    private final StringBuilder waiting = new StringBuilder();

    /** Held while writing, so that whoever has flushed knows that nothing earlier is still on its way. */
    private final Object writing = new Object();

    private long lanes;
    private boolean ended;

    Timeline(ToolContext context, long epochNanos, TraceOutput output) {
        this.rank = context.rank();
        this.size = context.size();
        this.epochNanos = epochNanos;
        this.output = output;
        describe("process_name", 0, new Json().add("name", "rank " + rank + " on " + MPI.getProcessorName()));
        describe("process_sort_index", 0, new Json().add("sort_index", rank));
    }

    /** {@return a number that no other rank has for a thread or a process, since viewers mix those up} */
    private synchronized long newLane() {
        long id = ++lanes * size + rank;
        Thread thread = Thread.currentThread();
        describe("thread_name", id, new Json().add("name", thread.isVirtual() ? "virtual threads" : thread.getName()));
        return id;
    }

    private synchronized void describe(String what, long id, Json value) {
        add(event(what, "M", id).addObject("args", value.toString(), ""));
    }

    long lane() {
        return lane.get();
    }

    /** A program may have millions of virtual threads, so they share lanes, each holding one for a call. */
    private static boolean borrowsLane(Call call) {
        return Thread.currentThread().isVirtual() && !call.isFromCallback();
    }

    private synchronized long borrowLane() {
        Long free = freeLanes.poll();
        return free != null ? free : newLane();
    }

    Slice open(Call call, String arguments) {
        if (borrowsLane(call)) {
            lane.set(borrowLane());
        }
        Slice slice = new Slice(call, lane(), arguments);
        synchronized (this) {
            underWay.add(slice);
            slice.outer = innermostOfLane.put(slice.lane, slice);
        }
        return slice;
    }

    void close(Slice slice, String arguments, boolean idlePoll) {
        slice.endNanos = System.nanoTime();
        boolean full;
        synchronized (this) {
            underWay.remove(slice);
            innermostOfLane.compute(slice.lane, (_, _) -> slice.outer);
            if (borrowsLane(slice.call)) {
                freeLanes.add(slice.lane);
            }
            Slice polls = pollsOfLane.remove(slice.lane);
            if (idlePoll && polls != null && continues(polls, slice)) {
                slice.beginNanos = polls.beginNanos;
                slice.calls += polls.calls;
            } else if (polls != null) {
                addPolls(polls);
            }
            if (idlePoll) {
                pollsOfLane.put(slice.lane, slice);
            } else {
                add(slice, arguments);
            }
            addArrowEndsOf(slice);
            full = waiting.length() > MAX_WAITING_CHARS;
        }
        if (full) {
            flush();
        }
    }

    private static boolean continues(Slice polls, Slice next) {
        return polls.operation.equals(next.operation)
                && polls.arguments.equals(next.arguments)
                && next.beginNanos - polls.endNanos < POLL_GAP_NANOS;
    }

    private void addPolls(Slice polls) {
        add(polls, new Json().add("calls that found nothing", polls.calls).toString());
    }

    private void add(Slice slice, String more) {
        add(event(slice.operation, "X", slice.lane)
                .addTime("ts", sinceEpoch(slice.beginNanos))
                .addTime("dur", sinceEpoch(slice.endNanos) - sinceEpoch(slice.beginNanos))
                .addObject("args", slice.arguments, more));
    }

    /** Adds one end of an arrow, which a viewer fixes to the slice that is under way on that lane at that time. */
    synchronized void addArrowEnd(boolean sending, long id, long onLane, long nanos) {
        Json event = event("message", sending ? "s" : "f", onLane)
                .addTime("ts", sinceEpoch(nanos))
                .add("id", "0x" + Long.toHexString(id));
        if (!sending) {
            event.add("bp", "e");
        }
        // Written before its slice, it would point at nothing if the rank were killed in between.
        Slice open = innermostOfLane.get(onLane);
        if (open != null && open.beginNanos <= nanos) {
            open.arrowEnds.add(event);
        } else {
            add(event);
        }
    }

    private void addArrowEndsOf(Slice slice) {
        slice.arrowEnds.forEach(this::add);
        slice.arrowEnds.clear();
    }

    /** Marks this moment across the rank. */
    synchronized void note(String text) {
        add(event(text, "i", 0).addTime("ts", sinceEpoch(System.nanoTime())).add("s", "p"));
    }

    private long sinceEpoch(long nanos) {
        return Math.max(0, nanos - epochNanos);
    }

    private Json event(String name, String phase, long onLane) {
        return new Json()
                .add("name", name)
                .add("cat", "mpi")
                .add("ph", phase)
                .add("pid", rank)
                .add("tid", onLane == 0 ? (long) size + rank : onLane);
    }

    private void add(Json event) {
        if (!ended) {
            waiting.append(TraceFile.SEPARATOR).append('{').append(event).append('}');
        }
    }

    void flush() {
        write(false);
    }

    /** Writes the calls that are under way too, as if they ended now. Nothing is added afterwards. */
    void end(boolean aborted) {
        synchronized (this) {
            if (aborted) {
                note("job ended early");
            }
            for (Slice slice : underWay) {
                slice.endNanos = System.nanoTime();
                add(
                        slice,
                        aborted
                                ? slice.addSiteTo(new Json().add("state", "unfinished"))
                                        .toString()
                                : "");
                addArrowEndsOf(slice);
            }
        }
        write(true);
    }

    private void write(boolean last) {
        synchronized (writing) {
            String events;
            synchronized (this) {
                pollsOfLane.values().forEach(this::addPolls);
                pollsOfLane.clear();
                events = waiting.toString();
                waiting.setLength(0);
                ended |= last;
            }
            if (!events.isEmpty()) {
                output.append(events);
            }
        }
    }
}
