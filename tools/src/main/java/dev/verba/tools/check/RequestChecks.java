package dev.verba.tools.check;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import mpi.Comm;
import mpi.Prequest;
import mpi.Request;
import mpi.tool.Call;
import mpi.tool.Completion;
import org.jspecify.annotations.Nullable;

/** Takes the calls on requests through the library. */
final class RequestChecks {
    private final RankChecker checker;

    /** The communicators that will exist once these requests complete. */
    private final Map<Request, Comm> duplicates = new ConcurrentHashMap<>();

    RequestChecks(RankChecker checker) {
        this.checker = checker;
    }

    /** Notes a call's result, if that is an active request. */
    void made(Call call, @Nullable Object result) {
        Object made = result instanceof Comm comm ? comm.getRequest() : result;
        if (made instanceof Request request && !(request instanceof Prequest) && !request.isNull()) {
            if (result instanceof Comm duplicate) {
                duplicates.put(request, duplicate);
            }
            if (call.attachment() == null) {
                PendingCall unknown = PendingCall.opaque(checker, CallLocation.of(call));
                unknown.begin();
                call.attach(unknown);
            }
            checker.leaks.active(CallLocation.of(call), 1);
        }
    }

    @Nullable
    Object run(Call call, Waits.ActiveCall activeCall) {
        List<PendingCall> active = new ArrayList<>();
        List<PendingCall> inactive = new ArrayList<>();
        boolean allKnown = true;
        for (Request request : call.requests()) {
            Call origin = call.originOf(request);
            if (origin != null && origin.attachment() instanceof PendingCall pending) {
                (pending.isActive() ? active : inactive).add(pending);
            } else {
                allKnown &= request.isNull();
            }
        }
        switch (call.operation()) {
            case "MPI_Start", "MPI_Startall" -> {
                return start(call, inactive);
            }
            case "MPI_Wait", "MPI_Waitall" -> {
                activeCall.awaits(CallLocation.of(call), active, false);
                checker.channel.exchangeUntil(() -> active.stream().allMatch(PendingCall::mayBegin));
            }
            case "MPI_Waitany", "MPI_Waitsome" -> {
                activeCall.awaits(CallLocation.of(call), allKnown ? active : List.of(), true);
                if (allKnown && !active.isEmpty()) {
                    checker.channel.exchangeUntil(() -> active.stream().anyMatch(PendingCall::mayBegin));
                }
            }
            case "MPI_Cancel" -> active.forEach(PendingCall::cancelled);
            default -> {
                if (call.operation().startsWith("MPI_Request_get_status")) {
                    active.forEach(pending -> pending.returnBuffers(true));
                }
                if (!active.stream().allMatch(PendingCall::mayBegin)) {
                    var _ = checker.channel.exchange();
                }
            }
        }
        Object result = call.proceed();
        // A future's thread may have completed them, and not have told the tool yet.
        if (completesAll(call.operation(), result)) {
            active.forEach(pending -> pending.returnBuffers(true));
        }
        return result;
    }

    private static boolean completesAll(String operation, @Nullable Object result) {
        return switch (operation) {
            case "MPI_Wait", "MPI_Waitall" -> true;
            case "MPI_Test", "MPI_Testall" -> result != null && !result.equals(false);
            default -> false;
        };
    }

    private @Nullable Object start(Call call, List<PendingCall> starting) {
        for (PendingCall pending : starting) {
            pending.begin();
            checker.leaks.active(pending.site, 1);
        }
        checker.checkpoint();
        try {
            return call.proceed();
        } catch (RuntimeException refused) {
            // Some may have started, so from here on none of them counts as waiting.
            starting.forEach(PendingCall::cancelled);
            throw refused;
        }
    }

    void completed(Completion completion) {
        if (completion.origin().attachment() instanceof PendingCall pending) {
            checker.leaks.active(pending.site, -1);
            if (completion.outcome() == Completion.Outcome.FREED) {
                pending.freed();
            } else {
                pending.end();
            }
            Comm duplicate = duplicates.remove(completion.request());
            if (duplicate != null) {
                checker.scopes.made(duplicate, pending.site);
            }
        }
    }
}
