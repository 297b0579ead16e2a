package dev.verba.api.tooling;

import dev.verba.api.hook.HookedMethod;
import dev.verba.api.hook.ThreadState;
import java.lang.StackWalker.StackFrame;
import java.util.Arrays;
import java.util.Iterator;
import java.util.function.Function;
import mpi.tool.Call;
import org.jspecify.annotations.Nullable;

/** What all tools' views of one call share. */
final class Invocation {
    /** It has one frame on the stack for each call under way. */
    private static final String GATE = "mpi.ToolGate";

    private static final String[] NOT_THE_PROGRAM = {"mpi.", "dev.verba.api.", "dev.verba.tools.", "java.", "jdk."};

    final ToolChain chain;
    final HookedMethod method;
    final Signature signature;
    final @Nullable Object target;

    /** 1 unless a callback made the call. */
    final int depth;

    final Call.@Nullable Enclosing enclosing;

    /** Null unless a tool has given one. */
    @Nullable
    ToolEscort escort;

    private final Thread thread = Thread.currentThread();
    final ThreadState state;
    private final int outerNotices;

    /** Not volatile, which would cost every call a fence: taking another thread's stack makes its writes visible. */
    private boolean ended;

    private @Nullable StackTraceElement site;

    Invocation(ToolChain chain, HookedMethod method, Signature signature, @Nullable Object target, ThreadState state) {
        this.chain = chain;
        this.method = method;
        this.signature = signature;
        this.target = target;
        this.state = state;
        this.depth = state.depth();
        String outer = depth == 1 ? state.enclosing() : null;
        this.enclosing = outer == null ? null : new Call.Enclosing(outer, state.enclosures());
        this.outerNotices = state.deferredCount();
    }

    @Nullable
    Description describe(@Nullable Object[] arguments) {
        Describer describer = signature.describer;
        return describer == null ? null : describer.describe(chain.rank, target, arguments);
    }

    void tellCompletions() {
        state.runDeferred(outerNotices);
    }

    void end() {
        ended = true;
    }

    boolean isUnderWayHere() {
        return !ended && thread.equals(Thread.currentThread());
    }

    @Nullable
    StackTraceElement site() {
        if (site == null && !ended) {
            if (isUnderWayHere()) {
                StackFrame frame = StackWalker.getInstance()
                        .<@Nullable StackFrame>walk(frames -> caller(frames.iterator(), StackFrame::getClassName));
                site = frame == null ? null : frame.toStackTraceElement();
            } else {
                StackTraceElement found =
                        caller(Arrays.asList(thread.getStackTrace()).iterator(), StackTraceElement::getClassName);
                if (!ended) {
                    site = found;
                }
            }
        }
        return site;
    }

    private <F> @Nullable F caller(Iterator<F> frames, Function<F, String> className) {
        int gatesLeft = state.depth() - depth + 1;
        while (frames.hasNext()) {
            F frame = frames.next();
            String name = className.apply(frame);
            if (name.equals(GATE)) {
                gatesLeft--;
            } else if (gatesLeft <= 0 && isInProgram(name)) {
                return frame;
            }
        }
        return null;
    }

    private static boolean isInProgram(String className) {
        for (String prefix : NOT_THE_PROGRAM) {
            if (className.startsWith(prefix)) {
                return false;
            }
        }
        // The jar of the mpiJava API moves the names above, and has its own classes directly in this package.
        return !className.startsWith("mpi") || className.lastIndexOf('.') != "mpi".length();
    }
}
