package dev.verba.api.tooling;

import dev.verba.api.hook.HookedMethod;
import dev.verba.api.hook.HookedRank;
import dev.verba.api.hook.Interceptor;
import dev.verba.api.hook.ThreadState;
import dev.verba.engine.progress.Interposer;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import mpi.Comm;
import mpi.Request;
import mpi.tool.Tool;
import org.jspecify.annotations.Nullable;

/** Takes one rank's calls through its tools and into the library. */
public final class ToolChain implements Interceptor {
    /** The service. */
    public static final class Provider implements Factory {
        @Override
        public Interceptor create(HookedRank rank) {
            return new ToolChain(rank);
        }
    }

    final HookedRank rank;
    private final Lifecycle lifecycle;
    private final Tool[] tools;

    /** Completions on threads that are in no call of the program's. They are told at the rank's next call. */
    private final Queue<Runnable> strayNotices = new ConcurrentLinkedQueue<>();

    private ToolChain(HookedRank rank) {
        this.rank = rank;
        this.lifecycle = new Lifecycle(rank);
        this.tools = lifecycle.tools().toArray(new Tool[0]);
    }

    @Override
    public @Nullable Object intercept(HookedMethod method, @Nullable Object target, @Nullable Object[] arguments) {
        Signature signature = Signature.of(method);
        ThreadState state = ThreadState.current();
        state.enterCall();
        Interposer outerEscort = state.setEscort(null);
        Invocation invocation = new Invocation(this, method, signature, target, state);
        try {
            if (invocation.depth == 1) {
                tellStrays();
            }
            return pass(0, invocation, arguments, invocation.describe(arguments));
        } finally {
            try {
                // A tool may have completed the program's requests with calls of its own.
                invocation.tellCompletions();
            } finally {
                invocation.end();
                state.setEscort(outerEscort);
                state.leaveCall();
            }
        }
    }

    /** Hands the call to the tool at that place or, past the last, to the library. */
    @Nullable
    Object pass(int level, Invocation invocation, @Nullable Object[] arguments, @Nullable Description description) {
        if (level == tools.length) {
            return callLibrary(invocation, arguments);
        }
        ToolCall call = new ToolCall(invocation, level, arguments, description);
        Object result = tools[level].intercept(call);
        invocation.signature.checkResult(result, tools[level]);
        if (invocation.signature.makesRequest) {
            Object request = result instanceof Comm duplicate ? duplicate.getRequest() : result;
            if (request instanceof Request made && !made.isNull()) {
                call.watch(made);
            }
        }
        return result;
    }

    private @Nullable Object callLibrary(Invocation invocation, @Nullable Object[] arguments) {
        Signature signature = invocation.signature;
        invocation.state.setEscort(invocation.escort);
        try {
            Object result = invocation.method.invoke(
                    invocation.target, signature.takesCallbacks ? Callbacks.wrap(signature, arguments) : arguments);
            if (signature.joinsJob) {
                lifecycle.start();
            }
            return result;
        } finally {
            invocation.state.setEscort(null);
            invocation.tellCompletions();
        }
    }

    Tool tool(int level) {
        return tools[level];
    }

    /** Runs it once this thread has left the engine. */
    void tellLater(Runnable notice) {
        ThreadState state = ThreadState.current();
        if (state.depth() > 0) {
            state.defer(notice);
        } else {
            strayNotices.add(notice);
        }
    }

    private void tellStrays() {
        for (Runnable notice = strayNotices.poll(); notice != null; notice = strayNotices.poll()) {
            notice.run();
        }
    }

    @Override
    public void failing() {
        ThreadState state = ThreadState.current();
        if (state.depth() == 1) {
            state.setEscort(null);
            lifecycle.failing();
        }
    }

    @Override
    public void aborted() {
        lifecycle.aborted();
    }

    @Override
    public void leaving() {
        outsideProgram(lifecycle::leaving);
    }

    @Override
    public void finish() {
        outsideProgram(lifecycle::finish);
    }

    private void outsideProgram(Runnable step) {
        ThreadState state = ThreadState.current();
        boolean wasInProgram = state.setInProgram(false);
        try {
            tellStrays();
            step.run();
        } finally {
            state.setInProgram(wasInProgram);
        }
    }
}
