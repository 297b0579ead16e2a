package mpi;

import dev.verba.api.hook.HookedMethod;
import dev.verba.api.hook.ThreadState;
import org.jspecify.annotations.Nullable;

/** Where the woven hook takes a call to the calling thread's rank. The search for a call site knows it by name. */
final class ToolGate {
    private ToolGate() {}

    static @Nullable Object intercept(HookedMethod method, @Nullable Object target, @Nullable Object[] arguments) {
        return RankSlot.current().tools().intercept(method, target, arguments);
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
