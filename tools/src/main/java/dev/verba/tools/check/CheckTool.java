package dev.verba.tools.check;

import mpi.MPI;
import mpi.tool.Call;
import mpi.tool.Communication;
import mpi.tool.Completion;
import mpi.tool.Tool;
import mpi.tool.ToolContext;
import org.jspecify.annotations.Nullable;

/** Explains deadlocks, calls that do not match and misused buffers, and ends the job. */
public final class CheckTool implements Tool {
    private record Parts(
            Accounts accounts,
            Operations operations,
            Requests requests,
            Handles handles,
            Farewell farewell,
            Watcher watcher) {}

    /** Null before the start and after the end. */
    private volatile @Nullable Parts running;

    /** Set once the job is being aborted, which takes a moment in which the program's threads still run. */
    private volatile @Nullable Findings lastFindings;

    @Override
    public String name() {
        return "check";
    }

    @Override
    public void start(ToolContext context) {
        Accounts accounts = new Accounts(context);
        var _ = accounts.scopes.of(MPI.COMM_WORLD);
        running = new Parts(
                accounts,
                new Operations(accounts),
                new Requests(accounts),
                new Handles(accounts),
                new Farewell(accounts, context.world()),
                new Watcher(context, accounts));
    }

    @Override
    public @Nullable Object intercept(Call call) {
        Parts parts = running;
        if (parts == null || (call.isFromCallback() && !parts.accounts.inspector.mayCommunicate())) {
            Findings last = lastFindings;
            if (last != null && !call.isFromCallback()) {
                last.stopIfFailed();
            }
            return call.proceed();
        }
        try (Waits.Visit visit = parts.accounts.waits.enter(call)) {
            parts.farewell.before(call);
            parts.handles.before(call);
            Object result = run(call, parts, visit);
            parts.requests.made(call, result);
            parts.handles.after(call, result);
            return result;
        } finally {
            if (running != null) {
                parts.accounts.checkpoint();
            } else {
                // The job may be ending on this very call's finding.
                parts.accounts.findings.stopIfFailed();
            }
        }
    }

    private static @Nullable Object run(Call call, Parts parts, Waits.Visit visit) {
        Communication what = call.communication();
        if (what != null) {
            return parts.operations.run(call, what, visit);
        }
        return call.requests().isEmpty() ? call.proceed() : parts.requests.run(call, visit);
    }

    @Override
    public void completed(Completion completion) {
        Parts parts = running;
        if (parts != null) {
            parts.requests.completed(completion);
        }
    }

    /** A message of the wrong type is often too long as well, and that is the lesser explanation. */
    @Override
    public void failing() {
        Parts parts = running;
        if (parts != null) {
            parts.accounts.checkpoint();
        }
    }

    @Override
    public void leaving() {
        Parts parts = running;
        if (parts != null) {
            parts.farewell.meet();
        }
    }

    @Override
    public void finish() {
        Parts parts = running;
        if (parts != null) {
            parts.farewell.finish();
            parts.watcher.stop();
            running = null;
            parts.accounts.findings.printWarnings();
        }
    }

    @Override
    public void aborted() {
        Parts parts = running;
        if (parts != null) {
            lastFindings = parts.accounts.findings;
            running = null;
            parts.watcher.dismiss();
            parts.accounts.findings.printWarnings();
        }
    }
}
