package dev.verba.tools.check;

import java.util.Objects;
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
            RankChecker checker,
            CommunicationChecks operations,
            RequestChecks requests,
            HandleChecks handles,
            FinalizeBarrier finalizeBarrier,
            CheckerThread thread) {}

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
        if (Objects.equals(context.world().getAttr(MPI.FT), true)) {
            context.abort(
                    1, "[verba] The tool check needs every rank to the end. Check the program without --with-ft.");
        }
        RankChecker checker = new RankChecker(context);
        var _ = checker.scopes.of(MPI.COMM_WORLD);
        running = new Parts(
                checker,
                new CommunicationChecks(checker),
                new RequestChecks(checker),
                new HandleChecks(checker),
                new FinalizeBarrier(checker, context.world()),
                new CheckerThread(context, checker));
    }

    @Override
    public @Nullable Object intercept(Call call) {
        Parts parts = running;
        if (parts == null || (call.isFromCallback() && !parts.checker.inspector.mayCommunicate())) {
            Findings last = lastFindings;
            if (last != null && !call.isFromCallback()) {
                last.stopIfFailed();
            }
            return call.proceed();
        }
        try (Waits.ActiveCall activeCall = parts.checker.waits.enter(call)) {
            parts.finalizeBarrier.before(call);
            parts.handles.before(call);
            Object result = run(call, parts, activeCall);
            parts.requests.made(call, result);
            parts.handles.after(call, result);
            return result;
        } finally {
            if (running != null) {
                parts.checker.checkpoint();
            } else {
                // The job may be ending on this very call's finding.
                parts.checker.findings.stopIfFailed();
            }
        }
    }

    private static @Nullable Object run(Call call, Parts parts, Waits.ActiveCall activeCall) {
        Communication what = call.communication();
        if (what != null) {
            return parts.operations.run(call, what, activeCall);
        }
        return call.requests().isEmpty() ? call.proceed() : parts.requests.run(call, activeCall);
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
            parts.checker.checkpoint();
        }
    }

    @Override
    public void leaving() {
        Parts parts = running;
        if (parts != null) {
            parts.finalizeBarrier.meet();
        }
    }

    @Override
    public void finish() {
        Parts parts = running;
        if (parts != null) {
            parts.finalizeBarrier.finish();
            parts.thread.stop();
            running = null;
            parts.checker.findings.printWarnings();
        }
    }

    @Override
    public void aborted() {
        Parts parts = running;
        if (parts != null) {
            lastFindings = parts.checker.findings;
            running = null;
            parts.thread.dismiss();
            parts.checker.findings.printWarnings();
        }
    }
}
