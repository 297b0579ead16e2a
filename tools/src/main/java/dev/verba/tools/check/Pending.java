package dev.verba.tools.check;

import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import mpi.tool.Escort;
import mpi.tool.Footprint;
import org.jspecify.annotations.Nullable;

/** What the tool knows of one call's operation, from its start to its end. A persistent request's has many of both. */
final class Pending {
    final Site site;

    private final Accounts accounts;
    private final Buffers buffers;
    private final @Nullable Passage passage;
    private final @Nullable Supplier<Meetings.Meeting> entry;
    private volatile Meetings.@Nullable Meeting meeting;
    private volatile boolean active;
    private Claims.@Nullable Claim claim;

    /** Negative while the send buffer may change. */
    private long checksum = -1;

    /** Takes the messages that it is, or else the way into the collective call that it is, or neither. */
    Pending(
            Accounts accounts,
            Site site,
            Buffers buffers,
            @Nullable Passage passage,
            @Nullable Supplier<Meetings.Meeting> entry) {
        this.accounts = accounts;
        this.site = site;
        this.buffers = buffers;
        this.passage = passage;
        this.entry = entry;
    }

    /** {@return one of which nothing is known but its origin} */
    static Pending opaque(Accounts accounts, Site site) {
        return new Pending(accounts, site, Buffers.NONE, null, null);
    }

    /** {@return one that only waits for the others to come to a meeting} */
    static Pending entered(Accounts accounts, Site site, Meetings.Meeting meeting) {
        Pending pending = opaque(accounts, site);
        pending.meeting = meeting;
        return pending;
    }

    boolean isActive() {
        return active;
    }

    /** {@return whether it is no collective that is being held} */
    boolean mayBegin() {
        Meetings.Meeting current = meeting;
        return current == null || current.mayBegin();
    }

    Escort escort() {
        return passage != null
                ? passage
                : new Escort() {
                    @Override
                    public boolean holds(BooleanSupplier release) {
                        Meetings.Meeting current = meeting;
                        return current != null && current.holds(release);
                    }
                };
    }

    /** Comes before the library starts it. */
    synchronized void begin() {
        active = true;
        Footprint written = buffers.written();
        Footprint read = buffers.read();
        claim = written == null ? null : accounts.claims.claim(written, site);
        checksum = read == null ? -1 : read.checksum();
        if (passage != null) {
            accounts.traffic.begin(passage);
        }
        if (entry != null) {
            meeting = entry.get();
        }
    }

    /** It has completed, or never started. */
    void end() {
        active = false;
        returnBuffers(true);
        if (passage != null) {
            accounts.traffic.end(passage);
        }
    }

    /** It goes on, but the program cannot learn when it ends. */
    void freed() {
        active = false;
        returnBuffers(false);
        if (passage != null) {
            accounts.traffic.letGo(passage);
        }
    }

    void cancelled() {
        returnBuffers(true);
        if (passage != null) {
            accounts.traffic.excuse(passage);
        }
    }

    /** From now on the program may know that it has completed, and use its buffers again. */
    synchronized void returnBuffers(boolean verify) {
        if (claim != null) {
            accounts.claims.release(claim);
            claim = null;
        }
        Footprint read = buffers.read();
        long now = verify && read != null && checksum >= 0 ? read.checksum() : -1;
        if (now >= 0 && now != checksum) {
            accounts.findings.fail("a send buffer changed in flight on rank " + accounts.rank + ".\n  " + site
                    + " was given it\n  " + accounts.waits.siteOfThisThread() + " found it changed"
                    + "\nLeave the buffer alone until its request has completed, or send a copy.");
        }
        checksum = -1;
    }

    /** {@return none if it may complete with no more help, for all that is known} The ledger's monitor is held. */
    List<Need> needs(TrafficState traffic, Site waitingCall) {
        String origin = site.equals(waitingCall) ? "" : " (" + site + ")";
        Meetings.Meeting current = meeting;
        if (current != null) {
            return current.needs(origin);
        }
        return passage == null ? List.of() : traffic.needsOf(passage, origin);
    }
}
