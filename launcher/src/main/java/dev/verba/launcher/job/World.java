package dev.verba.launcher.job;

import dev.verba.engine.bootstrap.SpawnRequest;
import dev.verba.engine.params.ParamException;
import dev.verba.launcher.pmi.PmiListener;
import dev.verba.launcher.pmi.PmiServer;
import dev.verba.launcher.program.ProgramException;
import java.io.IOException;
import java.nio.file.InvalidPathException;

/** The ranks of one {@code COMM_WORLD}, with their server and their referee. Its listener's methods run on the server's thread. */
final class World implements PmiListener {
    private static final String PREFIX = "[verba] ";

    private final int number;
    private final WorldPlan plan;
    private final EventQueue events;
    private final Spawner spawner;
    private final Referee referee;
    private final RankProcesses processes;
    private final PmiServer server;
    private int started;

    /** Worlds are numbered from 1, as {@code --tag-output} shows them. */
    World(int number, WorldPlan plan, RankStarter starter, EventQueue events, Spawner spawner) throws IOException {
        this.number = number;
        this.plan = plan;
        this.events = events;
        this.spawner = spawner;
        this.referee = new Referee(plan.placement().size(), number > 1);
        this.processes = new RankProcesses(plan, starter, this::report);
        this.server = PmiServer.start(plan.identity(), plan.placement().hostNumbers(), this);
    }

    WorldPlan plan() {
        return plan;
    }

    Referee referee() {
        return referee;
    }

    RankProcesses processes() {
        return processes;
    }

    boolean isStarting() {
        return started < plan.placement().size();
    }

    void startNextRank(JobOutput output) {
        int rank = started++;
        try {
            output.attach(number, rank, processes.start(server.ticket(rank)));
        } catch (IOException e) {
            report(new Event.Stopped(1, "rank " + rank + " could not be started: " + e.getMessage()));
        }
    }

    /** {@return the outcome, saying whose ranks it speaks of} */
    Outcome named(Outcome outcome) {
        if (number == 1 || outcome.message().isEmpty()) {
            return outcome;
        }
        String text = outcome.message().substring(outcome.message().startsWith(PREFIX) ? PREFIX.length() : 0);
        return new Outcome(outcome.status(), PREFIX + "spawned job " + number + " (" + plan.commands() + "), " + text);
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
        report(new Event.Finished(rank));
    }

    @Override
    public void aborted(int rank, int status, String message) {
        report(new Event.Aborted(rank, status, message));
    }

    @Override
    public String spawn(SpawnRequest request) {
        try {
            events.add(new EventQueue.Spawned(spawner.plan(request)));
            return "";
        } catch (ProgramException | ParamException | InvalidPathException e) {
            return String.valueOf(e.getMessage());
        }
    }

    @Override
    public void serverFailed(Exception cause) {
        report(new Event.Stopped(1, "mpiexec cannot serve its ranks: " + cause));
    }
}
