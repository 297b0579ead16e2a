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
final class Requests {
    private final Accounts accounts;

    /** The communicators that will exist once these requests complete. */
    private final Map<Request, Comm> duplicates = new ConcurrentHashMap<>();

    Requests(Accounts accounts) {
        this.accounts = accounts;
    }

    /** Notes a call's result, if that is an active request. */
    void made(Call call, @Nullable Object result) {
        Object made = result instanceof Comm comm ? comm.getRequest() : result;
        if (made instanceof Request request && !(request instanceof Prequest) && !request.isNull()) {
            if (result instanceof Comm duplicate) {
                duplicates.put(request, duplicate);
            }
            if (call.attachment() == null) {
                Pending unknown = Pending.opaque(accounts, Site.of(call));
                unknown.begin();
                call.attach(unknown);
            }
            accounts.leftovers.active(Site.of(call), 1);
        }
    }

    @Nullable
    Object run(Call call, Waits.Visit visit) {
        List<Pending> active = new ArrayList<>();
        List<Pending> inactive = new ArrayList<>();
        boolean allKnown = true;
        for (Request request : call.requests()) {
            Call origin = call.originOf(request);
            if (origin != null && origin.attachment() instanceof Pending pending) {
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
                visit.awaits(Site.of(call), active, false);
                accounts.mailbox.exchangeUntil(() -> active.stream().allMatch(Pending::mayBegin));
            }
            case "MPI_Waitany", "MPI_Waitsome" -> {
                visit.awaits(Site.of(call), allKnown ? active : List.of(), true);
                if (allKnown && !active.isEmpty()) {
                    accounts.mailbox.exchangeUntil(() -> active.stream().anyMatch(Pending::mayBegin));
                }
            }
            case "MPI_Cancel" -> active.forEach(Pending::cancelled);
            default -> {
                if (call.operation().startsWith("MPI_Request_get_status")) {
                    active.forEach(pending -> pending.returnBuffers(true));
                }
                if (!active.stream().allMatch(Pending::mayBegin)) {
                    var _ = accounts.mailbox.exchange();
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

    private @Nullable Object start(Call call, List<Pending> starting) {
        for (Pending pending : starting) {
            pending.begin();
            accounts.leftovers.active(pending.site, 1);
        }
        accounts.checkpoint();
        try {
            return call.proceed();
        } catch (RuntimeException refused) {
            // Some may have started, so from here on none of them counts as waiting.
            starting.forEach(Pending::cancelled);
            throw refused;
        }
    }

    void completed(Completion completion) {
        if (completion.origin().attachment() instanceof Pending pending) {
            accounts.leftovers.active(pending.site, -1);
            if (completion.outcome() == Completion.Outcome.FREED) {
                pending.freed();
            } else {
                pending.end();
            }
            Comm duplicate = duplicates.remove(completion.request());
            if (duplicate != null) {
                accounts.scopes.made(duplicate, pending.site);
            }
        }
    }
}
