package mpi;

import dev.verba.api.hook.HookedMethod;
import dev.verba.api.hook.ThreadState;
import dev.verba.engine.bootstrap.JobAbortedError;
import org.jspecify.annotations.Nullable;

/** Where the woven hook takes a call to the calling thread's rank. The search for a call site knows it by name. */
final class ToolGate {
    private ToolGate() {}

    static @Nullable Object intercept(HookedMethod method, @Nullable Object target, @Nullable Object[] arguments) {
        RankSlot slot = RankSlot.current();
        try {
            return slot.tools().intercept(method, target, arguments);
        } catch (JobAbortedError abort) { // A tool has ended the job.
            LocalRank rank = slot.rank();
            if (rank == null) {
                throw abort;
            }
            throw rank.unlessError(abort);
        }
    }

    /** The gate of the methods that are {@code MadeOfCalls}. */
    static final class Enclosure {
        private Enclosure() {}

        static @Nullable Object intercept(HookedMethod method, @Nullable Object target, @Nullable Object[] arguments) {
            ThreadState state = ThreadState.current();
            state.enclose(method.operation());
            try {
                return method.invoke(target, arguments);
            } finally {
                state.enclose(null);
            }
        }
    }
}
