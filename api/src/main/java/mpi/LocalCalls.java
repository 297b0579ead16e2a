package mpi;

import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs the calls that need Init but not the engine, and whose errors belong to no communicator, window or file. */
final class LocalCalls {
    private LocalCalls() {}

    static <T extends @Nullable Object> T call(Supplier<T> body) {
        if (!RankSlot.isHostThread()) {
            return withRank(_ -> body.get());
        }
        try {
            return body.get();
        } catch (RuntimeException e) {
            throw LocalRank.raiseAtAnyTime(e);
        }
    }

    static <T extends @Nullable Object> T withRank(Function<LocalRank, T> body) {
        LocalRank rank = LocalRank.current();
        try {
            return body.apply(rank);
        } catch (RuntimeException e) {
            throw rank.raise(e);
        }
    }

    static void run(Consumer<LocalRank> body) {
        LocalRank rank = LocalRank.current();
        try {
            body.accept(rank);
        } catch (RuntimeException e) {
            throw rank.raise(e);
        }
    }
}
