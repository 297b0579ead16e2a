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
final class CommunicationChecks {
    private static final Set<String> POLLING_PROBES = Set.of("MPI_Iprobe", "MPI_Improbe");

    /** An exception may be waiting to pass these. */
    static final Set<String> CLOSES = Set.of("MPI_Finalize", "MPI_Win_free", "MPI_File_close");

    private final RankChecker checker;

    CommunicationChecks(RankChecker checker) {
        this.checker = checker;
    }

    @Nullable
    Object run(Call call, Communication what, Waits.ActiveCall activeCall) {
        Scope scope = checker.scopes.of(what.comm() != null ? what.comm() : call.target());
        if (scope == null || POLLING_PROBES.contains(call.operation())) {
            return call.proceed();
        }
        CallLocation site = CallLocation.of(call);
        CallBuffers.checkElements(site, what.sent(), checker.inspector, checker.findings);
        CallBuffers.checkElements(site, what.received(), checker.inspector, checker.findings);
        CallBuffers buffers = CallBuffers.of(site, what, checker.inspector);
        if (what.isCollective() && !scope.spansJobs() && hasValidRoot(what, scope)) {
            return collective(call, what, site, scope, buffers, activeCall);
        }
        boolean isMessage = what.kind() == Kind.MESSAGE || what.kind() == Kind.PROBE || what.kind() == Kind.PARTITIONED;
        TrackedMessage message =
                isMessage ? new TrackedMessage(checker.tracker, site, scope, what, checker.inspector) : null;
        if (what.kind() == Kind.PARTITIONED) {
            // Only the pairing of the two requests can be followed, and that begins now.
            Object request =
                    start(call, Form.NON_BLOCKING, new PendingCall(checker, site, buffers, message, null), activeCall);
            call.attach(PendingCall.opaque(checker, site));
            return request;
        }
        return start(call, what.form(), new PendingCall(checker, site, buffers, message, null), activeCall);
    }

    /** A call that the library refuses is left to it. */
    private static boolean hasValidRoot(Communication what, Scope scope) {
        int root = what.root();
        return root == MPI.UNDEFINED
                || (root >= 0 && root < scope.peers.size())
                || (scope.side != 0 && (root == MPI.ROOT || root == MPI.PROC_NULL));
    }

    private @Nullable Object collective(
            Call call,
            Communication what,
            CallLocation site,
            Scope scope,
            CallBuffers buffers,
            Waits.ActiveCall activeCall) {
        CollectiveArguments arguments = CollectiveArguments.of(site, scope, what, checker.rank, checker.inspector);
        boolean scatters = site.operation().contains("catter") && arguments.worldRoot() == checker.rank;
        boolean onlyGives = what.sent() != null && (what.received() == null || scatters);
        if (what.form() != Form.PERSISTENT) {
            PendingCall pending = new PendingCall(
                    checker, site, buffers, null, () -> checker.gate.enter(scope, arguments, onlyGives));
            return start(call, what.form(), pending, activeCall);
        }
        CollectiveGate.HeldCollective making = checker.gate.enter(scope, arguments, true);
        Scope starts = scope.ofStarts(making.collectiveId);
        CollectiveArguments ofStart = CollectiveArguments.bare(site, starts);
        PendingCall pending =
                new PendingCall(checker, site, buffers, null, () -> checker.gate.enter(starts, ofStart, onlyGives));
        checker.scopes.add(pending, starts);
        hold(PendingCall.entered(checker, site, making), activeCall);
        return start(call, Form.PERSISTENT, pending, activeCall);
    }

    private @Nullable Object start(Call call, Form form, PendingCall pending, Waits.ActiveCall activeCall) {
        if (form != Form.BLOCKING) {
            call.attach(pending);
        }
        if (form == Form.PERSISTENT) {
            return call.proceed(pending.escort());
        }
        boolean underWay = false;
        pending.begin();
        try {
            checker.checkpoint();
            if (form == Form.BLOCKING) {
                hold(pending, activeCall);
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

    private void hold(PendingCall pending, Waits.ActiveCall activeCall) {
        activeCall.awaits(pending.site, List.of(pending), false);
        boolean closes = CLOSES.contains(pending.site.operation());
        checker.channel.exchangeUntil(() -> pending.mayBegin() || (closes && checker.inspector.areClosesReleased()));
    }
}
