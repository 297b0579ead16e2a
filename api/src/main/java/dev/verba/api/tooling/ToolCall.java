package dev.verba.api.tooling;

import dev.verba.api.hook.HookedRank;
import dev.verba.api.hook.RequestWatcher;
import dev.verba.engine.Engine;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import mpi.Request;
import mpi.Status;
import mpi.tool.Call;
import mpi.tool.Communication;
import mpi.tool.Completion;
import mpi.tool.Escort;
import org.jspecify.annotations.Nullable;

/** A call as the tool at one place in the chain sees it. If it makes a request, it watches that for the tool. */
final class ToolCall implements Call, RequestWatcher {
    private record Ended(Request request, Call origin, Status status, Outcome outcome) implements Completion {}

    private final Invocation invocation;
    private final int level;
    private final @Nullable Object[] arguments;
    private final @Nullable Description description;
    private @Nullable Object attachment;

    /** The same request's watcher for a later tool. */
    private @Nullable ToolCall innerWatcher;

    ToolCall(Invocation invocation, int level, @Nullable Object[] arguments, @Nullable Description description) {
        this.invocation = invocation;
        this.level = level;
        this.arguments = arguments;
        this.description = description;
    }

    @Override
    public String operation() {
        return invocation.method.operation();
    }

    @Override
    public @Nullable Enclosing enclosing() {
        return invocation.enclosing;
    }

    @Override
    public @Nullable Object target() {
        return invocation.target;
    }

    @Override
    public List<@Nullable Object> arguments() {
        return Collections.<@Nullable Object>unmodifiableList(Arrays.<@Nullable Object>asList(arguments));
    }

    @Override
    public List<String> argumentNames() {
        return invocation.signature.names;
    }

    @Override
    public @Nullable Object argument(String name) {
        return arguments[invocation.signature.indexOf(name)];
    }

    @Override
    public @Nullable Communication communication() {
        return description;
    }

    @Override
    public List<Request> requests() {
        if (invocation.target instanceof Request request) {
            return List.of(request);
        }
        // An array with a null in it is refused whole.
        return invocation.signature.takesRequests
                        && arguments[0] instanceof Request[] requests
                        && !Arrays.asList(requests).contains(null)
                ? List.of(requests)
                : List.of();
    }

    @Override
    public @Nullable Call originOf(Request request) {
        return originOf(Objects.requireNonNull(request), invocation.chain.rank, level);
    }

    static @Nullable Call originOf(Object request, HookedRank rank, int level) {
        ToolCall watcher = (ToolCall) rank.watcherOf(request);
        while (watcher != null && watcher.level != level) {
            watcher = watcher.innerWatcher;
        }
        return watcher;
    }

    @Override
    public @Nullable StackTraceElement callSite() {
        return invocation.site();
    }

    @Override
    public boolean isFromCallback() {
        return invocation.depth > 1;
    }

    @Override
    public @Nullable Object proceed() {
        if (!invocation.isUnderWayHere()) {
            throw new IllegalStateException(
                    operation() + " can proceed only from the tool's intercept, on the thread that made the call.");
        }
        return invocation.chain.pass(level + 1, invocation, arguments, description);
    }

    @Override
    public @Nullable Object proceed(Escort escort) {
        if (invocation.escort != null) {
            throw new IllegalStateException(operation() + " has an escort already. Choose only one tool that escorts.");
        }
        Engine engine = invocation.chain.rank.engine();
        invocation.escort = engine == null ? null : new ToolEscort(Objects.requireNonNull(escort), engine);
        try {
            return proceed();
        } finally {
            invocation.escort = null;
        }
    }

    @Override
    public Call with(int index, @Nullable Object value) {
        invocation.signature.checkArgument(index, value);
        @Nullable Object[] changed = arguments.clone();
        changed[index] = value;
        return new ToolCall(invocation, level, changed, invocation.describe(changed));
    }

    @Override
    public Call with(String name, @Nullable Object value) {
        return with(invocation.signature.indexOf(name), value);
    }

    @Override
    public void attach(@Nullable Object value) {
        attachment = value;
    }

    @Override
    public @Nullable Object attachment() {
        return attachment;
    }

    void watch(Request request) {
        innerWatcher = (ToolCall) invocation.chain.rank.watcherOf(request);
        invocation.chain.rank.watch(request, this);
    }

    @Override
    public void ended(Object request, Object status, boolean failed, boolean freed) {
        if (innerWatcher != null) {
            innerWatcher.ended(request, status, failed, freed);
        }
        invocation.chain.tellLater(() -> tell((Request) request, (Status) status, failed, freed));
    }

    private void tell(Request request, Status status, boolean failed, boolean freed) {
        Completion.Outcome outcome;
        if (freed) {
            outcome = Completion.Outcome.FREED;
        } else if (failed) {
            outcome = Completion.Outcome.FAILED;
        } else {
            outcome = status.isCancelled() ? Completion.Outcome.CANCELLED : Completion.Outcome.DONE;
        }
        invocation.chain.tool(level).completed(new Ended(request, this, status, outcome));
    }

    @Override
    public String toString() {
        return operation();
    }
}
