package dev.verba.engine.p2p;

import dev.verba.engine.progress.Failure;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The peers that a communicator's wildcard source stands for. */
public interface Wildcard extends Supplier<IntStream> {
    /** {@return the death of one of them that the program has not acknowledged, or null} It is asked at every poll. */
    @Nullable
    Failure unacknowledgedDeath();
}
