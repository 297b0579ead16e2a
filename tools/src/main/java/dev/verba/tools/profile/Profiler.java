package dev.verba.tools.profile;

import dev.verba.tools.Calls;
import java.util.HashMap;
import java.util.Map;
import mpi.MPI;
import mpi.ToolInfo;
import mpi.tool.Call;
import mpi.tool.Completion;
import org.jspecify.annotations.Nullable;

/** Measures one rank. The thread that began has a tally of its own, which needs no lock; all others share a second. */
final class Profiler {
    private final Thread firstThread = Thread.currentThread();
    private final CallCounters own = new CallCounters();
    private final CallCounters shared = new CallCounters();
    private final Map<Integer, RankProfile.Link> links = new HashMap<>();
    private final LocalOperations local = new LocalOperations();
    private final ThreadLocal<Long> lastEnclosing = ThreadLocal.withInitial(() -> 0L);
    private volatile boolean recording;
    private boolean finished;
    private long elapsedNanos;

    Profiler() {
        record(true);
    }

    @Nullable
    Object intercept(Call call) {
        String operation = call.operation();
        if (isSwitch(operation)) {
            return operate(call);
        }
        if (!recording || local.contains(operation)) {
            return call.proceed();
        }
        Object result = null;
        boolean succeeded = false;
        long begin = System.nanoTime();
        try {
            result = call.proceed();
            succeeded = true;
            return result;
        } finally {
            long nanos = System.nanoTime() - begin;
            boolean isNew = isNew(call.enclosing());
            if (firstThread.equals(Thread.currentThread())) {
                own.add(call, isNew, nanos, succeeded, result);
            } else {
                synchronized (shared) {
                    shared.add(call, isNew, nanos, succeeded, result);
                }
            }
        }
    }

    /** All the operations that one call of the program's is made of count as one call. */
    private boolean isNew(Call.@Nullable Enclosing enclosing) {
        if (enclosing == null || enclosing.serial() == lastEnclosing.get()) {
            return enclosing == null;
        }
        lastEnclosing.set(enclosing.serial());
        return true;
    }

    private static boolean isSwitch(String operation) {
        return switch (operation) {
            case "MPI_Pcontrol", "MPI_Finalize" -> true;
            default -> false;
        };
    }

    /** Finalize pauses it, so that other tools' last messages do not count. A session may go on afterwards. */
    private @Nullable Object operate(Call call) {
        boolean before = recording;
        if (call.isFromCallback()) {
            return call.proceed(); // The links cannot be read there.
        }
        if (call.operation().equals("MPI_Pcontrol")) {
            record(Calls.recordsAfter(call, before));
            return call.proceed();
        }
        record(false);
        try {
            return call.proceed();
        } finally {
            record(before);
        }
    }

    void completed(Completion completion) {
        if (firstThread.equals(Thread.currentThread())) {
            own.add(completion);
        } else {
            synchronized (shared) {
                shared.add(completion);
            }
        }
    }

    /** The clock and the links count all the time, so their readings are taken off at a start and added at a stop. */
    private synchronized void record(boolean on) {
        if (on == recording || finished) {
            return;
        }
        long sign = on ? -1 : 1;
        elapsedNanos += on ? 0 : System.nanoTime();
        for (ToolInfo.Link link : ToolInfo.links()) {
            links.merge(
                    link.rank(),
                    new RankProfile.Link(link.transport(), sign * link.sentMessages(), sign * link.sentBytes()),
                    RankProfile.Link::plus);
        }
        elapsedNanos -= on ? System.nanoTime() : 0;
        recording = on;
    }

    synchronized RankProfile finish() {
        record(false);
        finished = true;
        RankProfile profile = new RankProfile(MPI.getProcessorName(), elapsedNanos, links);
        own.copyInto(profile);
        synchronized (shared) {
            shared.copyInto(profile);
        }
        return profile;
    }
}
