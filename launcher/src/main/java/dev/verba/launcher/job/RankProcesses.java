package dev.verba.launcher.job;

import dev.verba.engine.bootstrap.Ticket;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** The processes of one world, from their start until nothing is left of them. One thread at a time. */
final class RankProcesses {
    /** How long shutdown hooks get between SIGTERM and SIGKILL. */
    private static final long GRACE_NANOS = 300_000_000;

    /** A process that is stuck in the kernel does not even die of SIGKILL. */
    private static final long DYING_NANOS = 30_000_000_000L;

    private final WorldPlan plan;
    private final RankStarter starter;
    private final Consumer<Event> events;
    private final Map<Integer, Process> unswept = new HashMap<>();

    RankProcesses(WorldPlan plan, RankStarter starter, Consumer<Event> events) {
        this.plan = plan;
        this.starter = starter;
        this.events = events;
    }

    Process start(Ticket ticket) throws IOException {
        int rank = ticket.rank();
        Placement.Host host = plan.placement().host(rank);
        WorldPlan.Part part = plan.partOf(rank);
        Map<String, String> variables = new HashMap<>(part.variables());
        variables.putAll(part.program().environment());
        variables.putAll(ticket.environment());
        List<String> command = part.program().command(plan.placement().ranksBeside(rank), host.cores());
        Process process = starter.start(
                host,
                command,
                part.folder(),
                variables,
                rank == 0 && plan.commands().isEmpty());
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

    /** Ends these ranks and, if any still runs, every other process below the launcher. */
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
            events.accept(new Event.Exited(rank, process.waitFor()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
