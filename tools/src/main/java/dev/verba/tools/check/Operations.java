package dev.verba.tools.check;

import java.util.List;
import java.util.Set;
import mpi.MPI;
import mpi.tool.Call;
import mpi.tool.Communication;
import mpi.tool.Communication.Form;
import mpi.tool.Communication.Kind;
import org.jspecify.annotations.Nullable;

/** Takes the calls that communicate through the library. */
final class Operations {
    private static final Set<String> POLLING_PROBES = Set.of("MPI_Iprobe", "MPI_Improbe");

    /** An exception may be waiting to pass these. */
    static final Set<String> CLOSES = Set.of("MPI_Finalize", "MPI_Win_free", "MPI_File_close");

    private final Accounts accounts;

    Operations(Accounts accounts) {
        this.accounts = accounts;
    }

    @Nullable
    Object run(Call call, Communication what, Waits.Visit visit) {
        Scope scope = accounts.scopes.of(what.comm() != null ? what.comm() : call.target());
        if (scope == null || POLLING_PROBES.contains(call.operation())) {
            return call.proceed();
        }
        Site site = Site.of(call);
        Buffers.checkElements(site, what.sent(), accounts.inspector, accounts.findings);
        Buffers.checkElements(site, what.received(), accounts.inspector, accounts.findings);
        Buffers buffers = Buffers.of(site, what, accounts.inspector);
        if (what.isCollective() && !scope.spansJobs() && hasValidRoot(what, scope)) {
            return collective(call, what, site, scope, buffers, visit);
        }
        boolean isMessage = what.kind() == Kind.MESSAGE || what.kind() == Kind.PROBE || what.kind() == Kind.PARTITIONED;
        Passage passage = isMessage ? new Passage(accounts.traffic, site, scope, what, accounts.inspector) : null;
        if (what.kind() == Kind.PARTITIONED) {
            // Only the pairing of the two requests can be followed, and that begins now.
            Object request = start(call, Form.NON_BLOCKING, new Pending(accounts, site, buffers, passage, null), visit);
            call.attach(Pending.opaque(accounts, site));
            return request;
        }
        return start(call, what.form(), new Pending(accounts, site, buffers, passage, null), visit);
    }

    /** A call that the library refuses is left to it. */
    private static boolean hasValidRoot(Communication what, Scope scope) {
        int root = what.root();
        return root == MPI.UNDEFINED
                || (root >= 0 && root < scope.peers.size())
                || (scope.side != 0 && (root == MPI.ROOT || root == MPI.PROC_NULL));
    }

    private @Nullable Object collective(
            Call call, Communication what, Site site, Scope scope, Buffers buffers, Waits.Visit visit) {
        Terms terms = Terms.of(site, scope, what, accounts.rank, accounts.inspector);
        boolean scatters = site.operation().contains("catter") && terms.worldRoot() == accounts.rank;
        boolean onlyGives = what.sent() != null && (what.received() == null || scatters);
        if (what.form() != Form.PERSISTENT) {
            Pending pending =
                    new Pending(accounts, site, buffers, null, () -> accounts.meetings.enter(scope, terms, onlyGives));
            return start(call, what.form(), pending, visit);
        }
        Meetings.Meeting making = accounts.meetings.enter(scope, terms, true);
        Scope starts = scope.ofStarts(making.occasion);
        Terms ofStart = Terms.bare(site, starts);
        Pending pending =
                new Pending(accounts, site, buffers, null, () -> accounts.meetings.enter(starts, ofStart, onlyGives));
        accounts.scopes.add(pending, starts);
        hold(Pending.entered(accounts, site, making), visit);
        return start(call, Form.PERSISTENT, pending, visit);
    }

    private @Nullable Object start(Call call, Form form, Pending pending, Waits.Visit visit) {
        if (form != Form.BLOCKING) {
            call.attach(pending);
        }
        if (form == Form.PERSISTENT) {
            return call.proceed(pending.escort());
        }
        boolean underWay = false;
        pending.begin();
        try {
            accounts.checkpoint();
            if (form == Form.BLOCKING) {
                hold(pending, visit);
            }
            Object result = call.proceed(pending.escort());
            underWay = form == Form.NON_BLOCKING;
            return result;
        } finally {
            if (!underWay) {
                pending.end();
            }
        }
    }

    private void hold(Pending pending, Waits.Visit visit) {
        visit.awaits(pending.site, List.of(pending), false);
        boolean closes = CLOSES.contains(pending.site.operation());
        accounts.mailbox.exchangeUntil(() -> pending.mayBegin() || (closes && accounts.inspector.areClosesReleased()));
    }
}
