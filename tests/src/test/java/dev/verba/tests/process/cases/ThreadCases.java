package dev.verba.tests.process.cases;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import mpi.Comm;
import mpi.MPI;

/** Threads of one rank in blocking calls at once. */
final class ThreadCases extends Cases {
    @Case
    void platformThreadsEachRunARingAndACollective() throws InterruptedException, ExecutionException {
        expectEqual(MPI.THREAD_MULTIPLE, MPI.queryThread(), "the thread level");
        List<FutureTask<Void>> tasks = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            Comm own = world.dup();
            int tag = i;
            tasks.add(start(Thread.ofPlatform(), () -> {
                pass(tag, 50 * KIB);
                int[] sum = {tag};
                own.allReduce(sum, 1, MPI.INT, MPI.SUM);
                expectEqual((long) size * tag, sum[0], "the sum");
                own.free();
            }));
        }
        awaitAll(tasks);
    }

    /** Neighbours start theirs in opposite orders, so a waiter that kept its carrier would hang the job. */
    @Case
    void moreVirtualThreadsWaitThanThereAreCarriers() throws InterruptedException, ExecutionException {
        int threads = 50 + Runtime.getRuntime().availableProcessors();
        int[] most = {threads};
        world.allReduce(most, 1, MPI.INT, MPI.MAX);
        List<FutureTask<Void>> tasks = new ArrayList<>();
        for (int i = 0; i < most[0]; i++) {
            int tag = rank % 2 == 0 ? i : most[0] - 1 - i;
            tasks.add(start(Thread.ofVirtual(), () -> pass(tag, 16)));
        }
        awaitAll(tasks);
    }

    private void pass(int tag, int bytes) {
        Memory out = Memory.allocate(false, bytes).fill(1000L * rank + tag);
        Memory in = Memory.allocate(true, bytes);
        world.sendRecv(out.buffer(), bytes, MPI.BYTE, right, tag, in.buffer(), bytes, MPI.BYTE, left, tag);
        in.expect(1000L * left + tag, bytes, "tag " + tag);
    }

    private static FutureTask<Void> start(Thread.Builder threads, Runnable body) {
        FutureTask<Void> task = new FutureTask<>(body, null);
        threads.start(task);
        return task;
    }

    private static void awaitAll(List<FutureTask<Void>> tasks) throws InterruptedException, ExecutionException {
        for (FutureTask<Void> task : tasks) {
            task.get();
        }
    }
}
