package dev.verba.tools.check;

import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import mpi.tool.Escort;
import mpi.tool.Footprint;
import org.jspecify.annotations.Nullable;

/** What the tool knows of one call's operation, from its start to its end. A persistent request's has many of both. */
final class PendingCall {
    final CallLocation site;

    private final RankChecker checker;
    private final CallBuffers buffers;
    private final @Nullable TrackedMessage message;
    private final @Nullable Supplier<CollectiveGate.HeldCollective> entry;
    private volatile CollectiveGate.@Nullable HeldCollective collective;
    private volatile boolean active;
    private ReceiveOverlaps.@Nullable Claim claim;

    /** Negative while the send buffer may change. */
    private long checksum = -1;

    /** Takes the messages that it is, or else the way into the collective call that it is, or neither. */
    PendingCall(
            RankChecker checker,
            CallLocation site,
            CallBuffers buffers,
            @Nullable TrackedMessage message,
            @Nullable Supplier<CollectiveGate.HeldCollective> entry) {
        this.checker = checker;
        this.site = site;
        this.buffers = buffers;
        this.message = message;
        this.entry = entry;
    }

    /** {@return one of which nothing is known but its origin} */
    static PendingCall opaque(RankChecker checker, CallLocation site) {
        return new PendingCall(checker, site, CallBuffers.NONE, null, null);
    }

    /** {@return one that only waits for the others to call a collective} */
    static PendingCall entered(RankChecker checker, CallLocation site, CollectiveGate.HeldCollective collective) {
        PendingCall pending = opaque(checker, site);
        pending.collective = collective;
        return pending;
    }

    boolean isActive() {
        return active;
    }

    /** {@return whether it is no collective that is being held} */
    boolean mayBegin() {
        CollectiveGate.HeldCollective current = collective;
        return current == null || current.mayBegin();
    }

    Escort escort() {
        return message != null
                ? message
                : new Escort() {
                    @Override
                    public boolean holds(BooleanSupplier release) {
                        CollectiveGate.HeldCollective current = collective;
                        return current != null && current.holds(release);
                    }
                };
    }

    /** Comes before the library starts it. */
    synchronized void begin() {
        active = true;
        Footprint written = buffers.written();
        Footprint read = buffers.read();
        claim = written == null ? null : checker.overlaps.claim(written, site);
        checksum = read == null ? -1 : read.checksum();
        if (message != null) {
            checker.tracker.begin(message);
        }
        if (entry != null) {
            collective = entry.get();
        }
    }

    /** It has completed, or never started. */
    void end() {
        active = false;
        returnBuffers(true);
        if (message != null) {
            checker.tracker.end(message);
        }
    }

    /** It goes on, but the program cannot learn when it ends. */
    void freed() {
        active = false;
        returnBuffers(false);
        if (message != null) {
            checker.tracker.letGo(message);
        }
    }

    void cancelled() {
        returnBuffers(true);
        if (message != null) {
            checker.tracker.excuse(message);
        }
    }

    /** From now on the program may know that it has completed, and use its buffers again. */
    synchronized void returnBuffers(boolean verify) {
        if (claim != null) {
            checker.overlaps.release(claim);
            claim = null;
        }
        Footprint read = buffers.read();
        long now = verify && read != null && checksum >= 0 ? read.checksum() : -1;
        if (now >= 0 && now != checksum) {
            checker.findings.fail("a send buffer changed in flight on rank " + checker.rank + ".\n  " + site
                    + " was given it\n  " + checker.waits.siteOfThisThread() + " found it changed"
                    + "\nLeave the buffer alone until its request has completed, or send a copy.");
        }
        checksum = -1;
    }

    /** {@return none if it may complete with no more help, for all that is known} The state lock is held. */
    List<Need> needs(MessageSnapshot snapshot, CallLocation waitingCall) {
        String origin = site.equals(waitingCall) ? "" : " (" + site + ")";
        CollectiveGate.HeldCollective current = collective;
        if (current != null) {
            return current.needs(site, origin);
        }
        return message == null ? List.of() : snapshot.needsOf(message, origin);
    }
}
