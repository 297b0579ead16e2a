package dev.verba.tools.check;

import java.util.List;
import java.util.Objects;
import mpi.Intracomm;
import mpi.MPI;
import mpi.tool.Call;

/** The end of one rank: a wait for all the others that a deadlock's proof can see, and then the last warnings. */
final class FinalizeBarrier {
    private final RankChecker checker;
    private final Intracomm world;

    /** The tool's own, so that no call of the program's can meet Finalize. It has no name. */
    private final Scope everyone;

    private volatile CallLocation site = new CallLocation("the end of the program", null);

    FinalizeBarrier(RankChecker checker, Intracomm world) {
        this.checker = checker;
        this.world = world;
        everyone = Objects.requireNonNull(checker.scopes.of(world));
        everyone.name = "";
    }

    void before(Call call) {
        if (call.operation().equals("MPI_Finalize")) {
            site = CallLocation.of(call);
        }
    }

    /** Waits for all ranks to get this far. */
    void meet() {
        CollectiveGate.HeldCollective collective = enter();
        try (Waits.ActiveCall activeCall = checker.waits.enter(null)) {
            activeCall.awaits(site, List.of(PendingCall.entered(checker, site, collective)), false);
            checker.channel.exchangeUntil(() -> collective.isAgreed() || checker.inspector.areClosesReleased());
        }
    }

    /** All ranks call this. */
    void finish() {
        readLastNotes();
        checker.trial.conclude();
        checker.checkpoint();
        checker.leaks.warn(checker.findings);
        for (Note.Sent lost : checker.tracker.state().unwanted.values()) {
            checker.findings.warn("a message from rank " + lost.envelope().source() + " was never received: "
                    + MessageSnapshot.describe(lost) + ".");
        }
        // Rank 0 leads this, so it has read every rank's warnings before it goes on.
        checker.channel.exchangeUntil(enter()::isAgreed);
    }

    private CollectiveGate.HeldCollective enter() {
        return checker.gate.enter(
                everyone, CollectiveArguments.bare(new CallLocation("MPI_Finalize", null), everyone), false);
    }

    private void readLastNotes() {
        long[] notes = new long[everyone.members.size()];
        checker.tracker.state().notesSent.forEach((dest, count) -> notes[dest] = count);
        world.allToAll(notes, 1, MPI.LONG);
        for (int source : everyone.members) {
            checker.channel.exchangeUntil(() -> checker.tracker.notesReadFrom(source) >= notes[source]);
        }
    }
}
