package dev.verba.launcher.job;

import dev.verba.engine.bootstrap.SpawnRequest;
import dev.verba.engine.params.ParamException;
import dev.verba.launcher.output.Sink;
import dev.verba.launcher.pmi.PmiListener;
import dev.verba.launcher.pmi.PmiServer;
import dev.verba.launcher.program.ProgramException;
import dev.verba.launcher.program.Programs;
import dev.verba.launcher.site.Launch;
import dev.verba.launcher.site.LaunchSite;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.InvalidPathException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The ranks of one {@code COMM_WORLD}, with their server and their referee. Its listener's methods run on the server's thread. */
final class World implements PmiListener {
    private static final String PREFIX = "[verba] ";

    private final int number;
    private final WorldPlan plan;
    private final EventQueue events;
    private final Spawner spawner;
    private final Referee referee;
    private final JobPlan job;
    private final StackReport stacks;
    private final PmiServer server;
    private final Survival survival;
    private final int[] startOrder;
    private int started;

    /** What starts the ranks of the host whose turn it is. */
    private @Nullable LaunchSite starter;

    private volatile boolean inGrace;

    /** Worlds are numbered from 1, as {@code --tag-output} shows them. */
    World(int number, WorldPlan plan, JobPlan job, EventQueue events, Spawner spawner) throws IOException {
        this.number = number;
        this.plan = plan;
        this.events = events;
        this.spawner = spawner;
        this.referee = new Referee(plan.placement().size(), number > 1, this::whereabouts);
        this.job = job;
        this.survival = new Survival(number > 1, this::server, this::report);
        this.stacks = new StackReport(plan.placement(), number == 1 ? "" : "spawned job " + number + ", ");
        this.startOrder = startOrder(plan.placement(), job.sites().here());
        this.server = PmiServer.start(plan.identity(), plan.placement().hostNumbers(), this);
    }

    private PmiServer server() {
        return server;
    }

    /** Host by host, and this one last, since the others then start theirs meanwhile. */
    private static int[] startOrder(Placement placement, LaunchSite here) {
        Map<LaunchSite, Integer> firstAt = new HashMap<>();
        int[] order = new int[placement.size()];
        int taken = 0;
        firstAt.put(here, order.length - placement.ranksAt().getOrDefault(here, 0));
        for (int rank = 0; rank < order.length; rank++) {
            LaunchSite site = placement.site(rank);
            int first = firstAt.getOrDefault(site, taken);
            if (firstAt.putIfAbsent(site, first) == null) {
                taken += placement.ranksAt().getOrDefault(site, 0);
            }
            order[first + placement.indexOnHost(rank)] = rank;
        }
        return order;
    }

    WorldPlan plan() {
        return plan;
    }

    Referee referee() {
        return referee;
    }

    Survival survival() {
        return survival;
    }

    /** {@return whether this is a spawned world, whose parents would hear of the failure for themselves} */
    boolean mayFailAlone(Event failure) {
        int rank = switch (failure) {
            case Event.Exited exit -> exit.rank();
            case Event.Aborted abort -> abort.rank();
            default -> -1;
        };
        return number > 1 && rank >= 0 && !survival.isAwaited(rank);
    }

    StackReport stackReport() {
        return stacks;
    }

    boolean isStarting() {
        return started < plan.placement().size();
    }

    void startNextRank(JobOutput output) throws IOException {
        int rank = startOrder[started++];
        LaunchSite site = plan.placement().site(rank);
        if (starter == null) {
            starter = job.sites().starter(site, plan.placement().ranksAt().getOrDefault(site, 0));
        }
        boolean debugged = number == 1 && rank == job.debugRank();
        LaunchSite.Fate fate = new LaunchSite.Fate() {
            @Override
            public void exited(int status) {
                stacks.exited(rank);
                if (!survival.outlivesExit(rank, status)) {
                    report(new Event.Exited(rank, status));
                }
            }

            @Override
            public void lost(String reason) {
                if (!survival.outlivesLoss(rank)) {
                    report(new Event.Stopped(1, reason));
                }
            }
        };
        try {
            Sink out = output.sink(number, rank, plan.placement().size(), site.name(), true);
            Sink err = output.sink(number, rank, plan.placement().size(), site.name(), false);
            Sink shown = debugged ? new DebuggerNotice(rank, site, out, output) : out;
            starter.start(launch(rank, debugged), server, new LaunchSite.Outputs(shown, err, output::fail), fate);
        } catch (IOException e) {
            String cause = e instanceof FileSystemException ? e.toString() : e.getMessage();
            fate.lost("rank " + rank + " could not be started on " + site.name() + ": " + cause);
        }
        if (!isStarting() || !plan.placement().site(startOrder[started]).equals(site)) {
            starter.flush();
            starter = null;
        }
    }

    private Launch launch(int rank, boolean debugged) {
        WorldPlan.Part part = plan.partOf(rank);
        return new Launch(
                rank,
                debugged ? Programs.withJavaOption(part.program(), DebuggerNotice.JVM_OPTION) : part.program(),
                part.folder(),
                plan.variablesOf(part),
                plan.placement().indexOnHost(rank),
                plan.placement().ranksBeside(rank),
                plan.placement().others(rank),
                plan.placement().binding(rank),
                number == 1 && rank == job.inputRank());
    }

    private String whereabouts(int rank) {
        return job.sites().areAllHere()
                ? ""
                : " It ran on " + plan.placement().site(rank).name() + ".";
    }

    /** {@return the outcome, saying whose ranks it speaks of} */
    Outcome named(Outcome outcome) {
        if (number == 1 || outcome.message().isEmpty()) {
            return outcome;
        }
        String text = outcome.message().substring(outcome.message().startsWith(PREFIX) ? PREFIX.length() : 0);
        return new Outcome(outcome.status(), PREFIX + "spawned job " + number + " (" + plan.commands() + "), " + text);
    }

    /** The job is about to be ended from outside. */
    void grantGrace() {
        inGrace = true;
    }

    @Override
    public boolean grantsGrace() {
        return inGrace;
    }

    void stopServing() throws IOException {
        server.close();
    }

    private void report(Event event) {
        events.add(new EventQueue.Happened(this, event));
    }

    @Override
    public void joined(int rank) {
        report(new Event.Joined(rank));
    }

    @Override
    public void finished(int rank) {
        survival.finished(rank);
        report(new Event.Finished(rank));
    }

    @Override
    public void aborted(int rank, int status, String message) {
        survival.aborted();
        report(new Event.Aborted(rank, status, message));
    }

    @Override
    public String spawn(int rank, SpawnRequest request) {
        try {
            events.add(new EventQueue.Spawned(
                    spawner.plan(request, plan.placement().site(rank))));
            return "";
        } catch (ProgramException | ParamException | InvalidPathException e) {
            return String.valueOf(e.getMessage());
        }
    }

    @Override
    public void watching(int rank, Runnable askForStacks) {
        stacks.watching(rank, askForStacks);
    }

    @Override
    public void stacks(int rank, String text) {
        stacks.received(rank, text);
    }

    @Override
    public void serverFailed(Exception cause) {
        report(new Event.Stopped(1, "mpiexec cannot serve its ranks: " + cause));
    }

    @Override
    public void toleratesDeaths() {
        survival.tolerate();
    }

    @Override
    public void lostLink(int rank, int peer) {
        survival.linkBroke(rank, peer);
    }

    @Override
    public void outlivesChildren() {
        survival.outliveChildren();
    }

    @Override
    public void connected(int rank) {
        survival.connected(rank);
    }
}
