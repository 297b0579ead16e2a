package dev.verba.engine.collective;

import dev.verba.engine.params.Param;
import dev.verba.engine.params.Params;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Picks each call's algorithm, from values that are the same on every rank. */
final class MethodTable {
    private static final String AUTO = "auto";

    /** From this size a vector is worth cutting up, so that every byte crosses fewer links. */
    private static final long LONG_VECTOR_BYTES = 32 << 10;

    /** From this size a block outweighs the many rounds of a ring. */
    private static final long LONG_BLOCK_BYTES = 32 << 10;

    private final @Nullable Method[] forced = new Method[Collective.values().length];

    MethodTable(Params params) {
        for (Collective collective : Collective.values()) {
            forced[collective.ordinal()] = params.get(parameter(collective)).orElse(null);
        }
    }

    static Param<Optional<Method>> parameter(Collective collective) {
        List<Method> methods = new ArrayList<>();
        StringBuilder allowed = new StringBuilder(AUTO);
        for (Method method : Method.values()) {
            if (method.collective == collective) {
                methods.add(method);
                allowed.append(", ").append(method.label);
            }
        }
        return new Param<>(
                "coll_" + collective.methodName.toLowerCase(Locale.ROOT) + "_algorithm",
                AUTO,
                allowed.toString(),
                "Forces the algorithm of " + collective.methodName + ", for the calls that it can serve.",
                text -> parse(text, methods));
    }

    private static Optional<Method> parse(String text, List<Method> methods) {
        if (text.equalsIgnoreCase(AUTO)) {
            return Optional.empty();
        }
        for (Method method : methods) {
            if (text.equalsIgnoreCase(method.label)) {
                return Optional.of(method);
            }
        }
        throw new IllegalArgumentException("no such algorithm");
    }

    /** Picks for a vector, or a block of a row, of so many bytes. */
    Method pick(Collective collective, int size, long bytes, boolean commutative, boolean inPlace) {
        Method wish = forced[collective.ordinal()];
        if (wish != null && wish.suits(size, commutative, inPlace)) {
            return wish;
        }
        boolean ringPays = size > 2 && bytes >= size * LONG_BLOCK_BYTES;
        return switch (collective) {
            case BARRIER -> Method.BARRIER_DISSEMINATION;
            case BROADCAST -> ringPays ? Method.BROADCAST_SCATTER_RING : Method.BROADCAST_BINOMIAL;
            case REDUCE -> ringPays && commutative ? Method.REDUCE_RING : Method.REDUCE_BINOMIAL;
            case ALL_REDUCE -> pickAllReduce(size, bytes, ringPays && commutative);
            case ALL_GATHER -> bytes >= LONG_BLOCK_BYTES ? Method.ALL_GATHER_RING : Method.ALL_GATHER_DOUBLING;
            case ALL_TO_ALL -> inPlace ? Method.ALL_TO_ALL_PAIRWISE : Method.ALL_TO_ALL_DIRECT;
        };
    }

    private static Method pickAllReduce(int size, long bytes, boolean ringPays) {
        // Between two ranks, halving sends as many bytes as doubling and saves only arithmetic.
        if (size == 1 || bytes < (size == 2 ? 8 * LONG_VECTOR_BYTES : LONG_VECTOR_BYTES)) {
            return Method.ALL_REDUCE_RECURSIVE_DOUBLING;
        }
        return ringPays && Integer.bitCount(size) > 1 ? Method.ALL_REDUCE_RING : Method.ALL_REDUCE_HALVING_DOUBLING;
    }
}
