package dev.verba.launcher.site;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.verba.engine.bootstrap.JobFiles;
import dev.verba.engine.bootstrap.mpiexec.Ticket;
import dev.verba.launcher.hosts.Unit;
import dev.verba.launcher.pmi.PmiServer;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The ranks and files of a job on this host, from their start until nothing is left of them. */
public final class LocalSite implements LaunchSite {
    /** How long shutdown hooks get between SIGTERM and SIGKILL. */
    private static final long GRACE_NANOS = 300_000_000;

    /** A process that is stuck in the kernel does not even die of SIGKILL. */
    private static final long DYING_NANOS = 30_000_000_000L;

    private final String name;
    private final CpuTopology topology = new CpuTopology(Path.of("/"));
    private final Reaper reaper = new Reaper();
    private final Map<Long, Process> running = new ConcurrentHashMap<>();
    private final Set<String> jobsWithFiles = ConcurrentHashMap.newKeySet();
    private final @Nullable InputStream input;
    private List<ProcessHandle> doomed = List.of();

    /** {@code input} is for the rank that reads any, or null to give it this process's own. */
    public LocalSite(String name, @Nullable InputStream input) throws IOException {
        this.name = name;
        this.input = input;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public int count(Unit unit) {
        int processors = Runtime.getRuntime().availableProcessors();
        try {
            return unit == Unit.HWTHREAD
                    ? processors
                    : Math.min(processors, topology.units(unit).size());
        } catch (IOException e) {
            return unit == Unit.CORE ? processors : 1; // Not Linux.
        }
    }

    /** Sees to it that this world's files go when the job ends, however it does. Safe for any thread. */
    public void adopt(String jobId) {
        if (jobsWithFiles.add(jobId)) {
            reaper.watchFiles(jobId);
        }
    }

    @Override
    public Streams start(Launch launch, PmiServer server, Fate fate) throws IOException {
        Ticket ticket = server.ticket(launch.rank());
        adopt(ticket.job().id());
        BitSet bound = RankCommand.processors(launch, topology);
        Redirect source = input == null ? Redirect.INHERIT : Redirect.PIPE;
        Process process = RankCommand.of(launch, ticket, bound)
                .redirectInput(launch.readsInput() ? source : Redirect.from(new File("/dev/null")))
                .start();
        running.put(process.pid(), process);
        reaper.watch(process);
        Thread.ofPlatform().daemon().name("verba-rank").start(() -> watch(process, fate));
        if (launch.readsInput() && input != null) {
            InputStream from = input;
            Thread.ofPlatform().daemon().name("verba-input").start(() -> feed(from, process));
        }
        InputStream err = process.getErrorStream();
        if (launch.binding().reported()) {
            String report = "[verba] rank " + launch.rank() + " on " + name + " is "
                    + (bound.isEmpty() ? "not bound" : "bound to CPUs " + RankCommand.list(bound)) + ".\n";
            err = new SequenceInputStream(new ByteArrayInputStream(report.getBytes(UTF_8)), err);
        }
        return new Streams(process.getInputStream(), err, process::isAlive);
    }

    /** Classes that were compiled for the world stay, since its children may use them. */
    @Override
    public void release(String jobId) {
        if (Files.notExists(JobFiles.compiledClasses(jobId)) && jobsWithFiles.remove(jobId)) {
            JobFiles.remove(jobId);
        }
    }

    @Override
    public void end(boolean failed) throws InterruptedException {
        if (!awaitExits(0)) {
            // Taken first, since a process whose parent has died is no longer a descendant.
            doomed = ProcessHandle.current()
                    .descendants()
                    .filter(this::belongsToRank)
                    .toList();
            doomed.forEach(ProcessHandle::destroy);
        }
    }

    @Override
    public void awaitEnd() throws InterruptedException {
        awaitExits(GRACE_NANOS);
        doomed.forEach(ProcessHandle::destroyForcibly);
        awaitExits(DYING_NANOS);
        jobsWithFiles.forEach(JobFiles::remove);
        reaper.finish();
    }

    @Override
    public @Nullable String close() {
        return null;
    }

    private boolean belongsToRank(ProcessHandle process) {
        for (var at = Optional.of(process); at.isPresent(); at = at.get().parent()) {
            if (running.containsKey(at.get().pid())) {
                return true;
            }
        }
        return false;
    }

    private boolean awaitExits(long timeoutNanos) throws InterruptedException {
        long deadline = System.nanoTime() + timeoutNanos;
        for (Process process : running.values()) {
            if (!process.waitFor(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
                return false;
            }
        }
        return true;
    }

    private void watch(Process process, Fate fate) {
        try {
            int status = process.waitFor();
            reaper.sweep(process);
            running.remove(process.pid());
            fate.exited(status);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @SuppressWarnings("EmptyCatch") // a rank need not read all of its input
    private static void feed(InputStream from, Process rank) {
        byte[] buffer = new byte[8192];
        try (OutputStream to = rank.getOutputStream()) {
            for (int count; (count = from.read(buffer)) >= 0; to.flush()) {
                to.write(buffer, 0, count);
            }
        } catch (IOException _) {
        }
    }
}
