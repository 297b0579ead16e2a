package dev.verba.tools.check;

import java.util.List;
import java.util.Objects;
import mpi.Intracomm;
import mpi.MPI;
import mpi.tool.Call;

/** The end of one rank: a wait for all the others that a deadlock's proof can see, and then the last warnings. */
final class Farewell {
    private final Accounts accounts;
    private final Intracomm world;

    /** The tool's own, so that no call of the program's can meet Finalize. It has no name. */
    private final Scope everyone;

    private volatile Site site = new Site("the end of the program", null);

    Farewell(Accounts accounts, Intracomm world) {
        this.accounts = accounts;
        this.world = world;
        everyone = Objects.requireNonNull(accounts.scopes.of(world));
        everyone.name = "";
    }

    void before(Call call) {
        if (call.operation().equals("MPI_Finalize")) {
            site = Site.of(call);
        }
    }

    /** Waits for all ranks to get this far. */
    void meet() {
        Meetings.Meeting meeting = enter();
        try (Waits.Visit visit = accounts.waits.enter(null)) {
            visit.awaits(site, List.of(Pending.entered(accounts, site, meeting)), false);
            accounts.mailbox.exchangeUntil(() -> meeting.isAgreed() || accounts.inspector.areClosesReleased());
        }
    }

    /** All ranks call this. */
    void finish() {
        readLastNotes();
        accounts.checkpoint();
        accounts.leftovers.warn(accounts.findings);
        for (Note.Sent lost : accounts.traffic.state().unwanted.values()) {
            accounts.findings.warn("a message from rank " + lost.envelope().source() + " was never received: "
                    + TrafficState.describe(lost) + ".");
        }
        // Rank 0 leads this, so it has read every rank's warnings before it goes on.
        accounts.mailbox.exchangeUntil(enter()::isAgreed);
    }

    private Meetings.Meeting enter() {
        return accounts.meetings.enter(everyone, Terms.bare(new Site("MPI_Finalize", null), everyone), false);
    }

    private void readLastNotes() {
        long[] notes = new long[everyone.members.size()];
        accounts.traffic.state().notesSent.forEach((dest, count) -> notes[dest] = count);
        world.allToAll(notes, 1, MPI.LONG);
        for (int source : everyone.members) {
            accounts.mailbox.exchangeUntil(() -> accounts.traffic.notesReadFrom(source) >= notes[source]);
        }
    }
}
