package dev.verba.launcher.job;

import dev.verba.engine.bootstrap.Ticket;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The processes of a job, from their start until nothing is left of them. One thread at a time. */
final class RankProcesses {
    /** How long shutdown hooks get between SIGTERM and SIGKILL. */
    private static final long GRACE_NANOS = 300_000_000;

    /** A process that is stuck in the kernel does not even die of SIGKILL. */
    private static final long DYING_NANOS = 30_000_000_000L;

    private final JobPlan plan;
    private final RankStarter starter;
    private final EventQueue events;
    private final Map<Integer, Process> unswept = new HashMap<>();

    RankProcesses(JobPlan plan, RankStarter starter, EventQueue events) {
        this.plan = plan;
        this.starter = starter;
        this.events = events;
    }

    Process start(Ticket ticket) throws IOException {
        int rank = ticket.rank();
        Placement.Host host = plan.placement().host(rank);
        Map<String, String> variables = new HashMap<>(plan.variables());
        variables.putAll(plan.program().environment());
        variables.putAll(ticket.environment());
        List<String> command = plan.program().command(plan.placement().ranksBeside(rank), host.cores());
        Process process = starter.start(host, command, variables, rank == 0);
        unswept.put(rank, process);
        Thread watcher = new Thread(() -> watch(rank, process), "verba-rank-" + rank);
        watcher.setDaemon(true);
        watcher.start();
        return process;
    }

    /** Call it soon after the rank's exit, before the system can give its number to another process. */
    void sweep(int rank) throws IOException, InterruptedException {
        Process process = unswept.remove(rank);
        if (process != null) {
            starter.sweep(List.of(process));
        }
    }

    /** Ends every rank, and every process that a rank started. */
    void endAll() throws IOException, InterruptedException {
        if (!awaitExits(0)) {
            // Taken first, since a process whose parent has died is no longer a descendant.
            List<ProcessHandle> all = ProcessHandle.current().descendants().toList();
            all.forEach(ProcessHandle::destroy);
            awaitExits(GRACE_NANOS);
            all.forEach(ProcessHandle::destroyForcibly);
            awaitExits(DYING_NANOS);
        }
        starter.sweep(unswept.values());
        unswept.clear();
    }

    private boolean awaitExits(long timeoutNanos) throws InterruptedException {
        long deadline = System.nanoTime() + timeoutNanos;
        for (Process process : unswept.values()) {
            if (!process.waitFor(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
                return false;
            }
        }
        return true;
    }

    private void watch(int rank, Process process) {
        try {
            events.add(new Event.Exited(rank, process.waitFor()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
