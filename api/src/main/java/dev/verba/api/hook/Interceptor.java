package dev.verba.api.hook;

import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** One rank's tools, as the library sees them. */
public interface Interceptor {
    /** The service that the tools' side provides. */
    interface Factory {
        Interceptor create(HookedRank rank);
    }

    static Interceptor of(HookedRank rank) {
        return ServiceLoader.load(Factory.class, Factory.class.getClassLoader())
                .findFirst()
                .orElseThrow()
                .create(rank);
    }

    @Nullable
    Object intercept(HookedMethod method, @Nullable Object target, @Nullable Object[] arguments);

    /** The rank is about to wait for the others at Finalize. The engine's lock is not held. */
    void leaving();

    /** The rank is about to leave its job. The engine's lock is not held. */
    void finish();

    /** This thread's call has met an error that is about to end the job. */
    void failing();

    /** The rank, a thread, has ended without leaving its job. */
    void aborted();
}
