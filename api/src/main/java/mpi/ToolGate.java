package mpi;

import dev.verba.api.hook.HookedMethod;
import org.jspecify.annotations.Nullable;

/** Where the woven hook takes a call to the calling thread's rank. The search for a call site knows it by name. */
final class ToolGate {
    private ToolGate() {}

    static @Nullable Object intercept(HookedMethod method, @Nullable Object target, @Nullable Object[] arguments) {
        return RankSlot.current().tools().intercept(method, target, arguments);
    }
}
