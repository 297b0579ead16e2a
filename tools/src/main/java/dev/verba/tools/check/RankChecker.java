package dev.verba.tools.check;

import mpi.MPI;
import mpi.tool.Inspector;
import mpi.tool.ToolContext;

/** The parts of the tool on one rank, and the way of each note to its part. */
final class RankChecker {
    final int rank;
    final Inspector inspector;
    final StateLock lock = new StateLock();
    final Waits waits = new Waits(lock);
    final Leaks leaks = new Leaks();
    final NoteChannel channel;
    final Findings findings;
    final Scopes scopes;
    final MessageTracker tracker;
    final CollectiveGate gate;
    final ReceiveOverlaps overlaps;
    final CollectiveTrial trial;

    private final CollectiveMatcher matcher;
    private final DeadlockDetector detector;
    private final BlockedRankMonitor monitor;

    RankChecker(ToolContext context) {
        rank = context.rank();
        inspector = context.inspector();
        channel = new NoteChannel(context.world(), this::read);
        findings = new Findings(channel, text -> context.abort(MPI.ERR_OTHER, text));
        scopes = new Scopes(lock, inspector);
        tracker = new MessageTracker(lock, channel, findings, rank);
        gate = new CollectiveGate(lock, channel);
        overlaps = new ReceiveOverlaps(findings, rank);
        trial = new CollectiveTrial(gate, tracker, findings);
        matcher = new CollectiveMatcher(channel, findings);
        detector = new DeadlockDetector(channel, findings, inspector);
        monitor = new BlockedRankMonitor(lock, waits, tracker, scopes, channel, inspector);
    }

    /** Does what depends on the time. */
    void tick(long nowNanos) {
        tracker.releaseOverdue(nowNanos);
        gate.releaseOverdue(nowNanos);
        matcher.reportOverdue(nowNanos);
        trial.judge(nowNanos);
        monitor.look(nowNanos);
        detector.investigate(nowNanos);
        findings.stopIfFailed();
    }

    /** Sends what has been posted. It does not return if the rank has found an error, so the program cannot go on. */
    void checkpoint() {
        channel.send();
        tracker.settle();
        findings.stopIfFailed();
    }

    private void read(Note note, int sender) {
        switch (note) {
            case Note.Sent sent -> tracker.read(sent, sender);
            case Note.Withdrawn withdrawn -> tracker.read(withdrawn, sender);
            case Note.Arrived arrived -> matcher.read(arrived, sender);
            case Note.Agreed agreed -> gate.read(agreed);
            case BlockedRank blocked -> detector.consider(blocked, sender);
            case Note.Query query -> monitor.read(query);
            case Note.Answer answer -> detector.consider(answer, sender);
            case Note.Trial begun -> trial.read(begun);
            case Note.Failure failure -> findings.report(failure.text());
            case Note.Warning warning -> findings.collect(warning, sender);
            case Note.Understood understood -> findings.collect(understood);
        }
    }
}
