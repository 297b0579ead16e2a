package dev.verba.launcher.site;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.verba.engine.bootstrap.JobFiles;
import dev.verba.engine.bootstrap.mpiexec.Ticket;
import dev.verba.launcher.hosts.Unit;
import dev.verba.launcher.output.Pump;
import dev.verba.launcher.pmi.PmiServer;
import dev.verba.launcher.program.Executable;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The ranks and files of a job on this host, from their start until nothing is left of them. */
public final class LocalSite implements LaunchSite {
    private static final int LOOK_MILLIS = 5;

    /** A process that is stuck in the kernel does not even die of SIGKILL. */
    private static final long DYING_NANOS = 30_000_000_000L;

    private final String name;
    private final CpuTopology topology = new CpuTopology(Path.of("/"));
    private final Reaper reaper = new Reaper();
    private final Map<Long, ProcessTree> running = new ConcurrentHashMap<>();
    private final Set<String> jobsWithFiles = ConcurrentHashMap.newKeySet();
    private final SignalRules rules;
    private final @Nullable Consumer<OutputStream> input;
    private final List<Pump> pumps = new ArrayList<>();

    /** The ranks that have had SIGTERM, each with the members whose end is worth waiting for. */
    private final Map<Long, ProcessTree> doomed = new ConcurrentHashMap<>();

    private long graceEndNanos;
    private boolean suspended;

    /** {@code input} feeds the rank that reads any, or is null to give it this process's own. */
    public LocalSite(String name, SignalRules rules, @Nullable Consumer<OutputStream> input) throws IOException {
        this.name = name;
        this.rules = rules;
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

    @Override
    public void adopt(String jobId) {
        if (jobsWithFiles.add(jobId)) {
            reaper.watchFiles(jobId);
        }
    }

    @Override
    public synchronized void start(Launch launch, PmiServer server, Outputs outputs, Fate fate) throws IOException {
        Ticket ticket = server.ticket(launch.rank());
        adopt(ticket.job().id());
        BitSet bound = RankCommand.processors(launch, topology);
        Redirect source = input == null ? Redirect.INHERIT : Redirect.PIPE;
        Process process = RankCommand.of(launch, ticket, bound)
                .redirectInput(launch.readsInput() ? source : Redirect.from(new File("/dev/null")))
                .start();
        running.put(process.pid(), new ProcessTree(process, !(launch.program() instanceof Executable)));
        reaper.watch(process);
        if (suspended) {
            reaper.signal(SignalRules.STOP, List.of(process.pid(), -process.pid()));
        }
        Thread.ofPlatform().daemon().name("verba-rank").start(() -> watch(process, fate));
        if (launch.readsInput() && input != null) {
            input.accept(process.getOutputStream());
        }
        InputStream err = process.getErrorStream();
        if (launch.binding().reported()) {
            String report = "[verba] rank " + launch.rank() + " on " + name + " is "
                    + (bound.isEmpty() ? "not bound" : "bound to CPUs " + RankCommand.list(bound)) + ".\n";
            err = new SequenceInputStream(new ByteArrayInputStream(report.getBytes(UTF_8)), err);
        }
        BooleanSupplier isAlive = process::isAlive;
        pumps.add(Pump.start(process.getInputStream(), isAlive, outputs.out(), outputs.onFailure()));
        pumps.add(Pump.start(err, isAlive, outputs.err(), outputs.onFailure()));
    }

    @Override
    public synchronized void signal(String signal, Semaphore sent) {
        suspended = signal.equals(SignalRules.STOP) || (suspended && !signal.equals(SignalRules.CONTINUE));
        for (ProcessTree rank : ProcessTree.now(running.values())) {
            reaper.signal(signal, rank.targets(signal, rules.sparesChildren()));
        }
        sent.release();
    }

    /** Classes that were compiled for the world stay, since its children may use them. */
    @Override
    public void release(String jobId) {
        pumps.removeIf(Pump::hasEnded);
        if (Files.notExists(JobFiles.compiledClasses(jobId)) && jobsWithFiles.remove(jobId)) {
            JobFiles.remove(jobId);
        }
    }

    @Override
    public synchronized void end(boolean failed) throws InterruptedException {
        if (awaitExits(0)) {
            return;
        }
        graceEndNanos = System.nanoTime() + TimeUnit.SECONDS.toNanos(rules.graceSeconds());
        // Taken first, since a process whose parent has died is no longer a descendant.
        for (ProcessTree rank : ProcessTree.now(running.values())) {
            boolean holdsRoot = rank.rootWouldDieFirst();
            List<ProcessHandle> told = holdsRoot ? rank.withoutRoot() : rank.members();
            doomed.put(rank.root().pid(), new ProcessTree(rank.root(), rank.isJava(), told));
            reaper.signal(SignalRules.STOP, holdsRoot ? List.of(rank.root().pid()) : List.of());
            reaper.signal("TERM", ProcessTree.numbers(told));
            reaper.signal(SignalRules.CONTINUE, suspended ? ProcessTree.numbers(told) : List.of());
        }
    }

    @Override
    public void awaitEnd() throws InterruptedException {
        while (!doomed.isEmpty()) {
            boolean timeIsUp = System.nanoTime() - graceEndNanos >= 0;
            for (ProcessTree rank : List.copyOf(doomed.values())) {
                if (timeIsUp || rank.members().stream().noneMatch(ProcessTree::runs)) {
                    rank.members().forEach(ProcessHandle::destroyForcibly);
                    rank.root().toHandle().destroyForcibly();
                    reaper.sweep(rank.root());
                    doomed.remove(rank.root().pid());
                }
            }
            Thread.sleep(doomed.isEmpty() ? 0 : LOOK_MILLIS);
        }
        awaitExits(DYING_NANOS);
        jobsWithFiles.forEach(JobFiles::remove);
        reaper.finish();
    }

    @Override
    public @Nullable String close() throws InterruptedException {
        Pump.finish(pumps);
        return null;
    }

    private boolean awaitExits(long timeoutNanos) throws InterruptedException {
        long deadline = System.nanoTime() + timeoutNanos;
        for (ProcessTree rank : running.values()) {
            if (!rank.root().waitFor(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
                return false;
            }
        }
        return true;
    }

    private void watch(Process process, Fate fate) {
        try {
            int status = process.waitFor();
            if (!doomed.containsKey(process.pid())) {
                reaper.sweep(process);
            }
            running.remove(process.pid());
            fate.exited(status);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
