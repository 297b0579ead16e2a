package dev.verba.engine.comm;

import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Splits a number into factors with the least difference between the largest and the smallest. Of equally good splits it
 * takes the one whose larger factors are smallest.
 */
public final class BalancedFactors {
    private final int[] divisors;
    private final int[] trial;
    private int[] best = {};
    private int bestSpread = Integer.MAX_VALUE;

    private BalancedFactors(int number, int count) {
        divisors = IntStream.rangeClosed(1, (int) Math.sqrt(number))
                .filter(divisor -> number % divisor == 0)
                .flatMap(divisor -> IntStream.of(divisor, number / divisor))
                .sorted()
                .distinct()
                .toArray();
        trial = new int[count];
    }

    /** Replaces the zeros with factors in descending order, so that the product is {@code nodes}. */
    public static void fill(int nodes, int[] dims) {
        int rest = nodes;
        int zeros = 0;
        boolean possible = nodes > 0;
        for (int dim : Mistake.requireGiven(dims, ErrorClass.ARG, "dims")) {
            if (dim == 0) {
                zeros++;
            } else {
                possible &= dim > 0 && rest % dim == 0;
                rest /= dim;
            }
        }
        if (!possible || (zeros == 0 && rest != 1)) {
            throw new Mistake(
                    ErrorClass.DIMS,
                    "No grid of " + nodes + " nodes has the dimensions " + Arrays.toString(dims)
                            + ". Give sizes that divide that number, and 0 for each size to be chosen.");
        }
        if (zeros > 0) {
            BalancedFactors search = new BalancedFactors(rest, zeros);
            search.extend(0, rest);
            int next = 0;
            for (int d = 0; d < dims.length; d++) {
                if (dims[d] == 0) {
                    dims[d] = search.best[next++];
                }
            }
        }
    }

    private void extend(int chosen, int rest) {
        int left = trial.length - chosen;
        if (rest == 1) {
            Arrays.fill(trial, chosen, trial.length, 1);
            if (trial[0] - trial[trial.length - 1] < bestSpread) {
                bestSpread = trial[0] - trial[trial.length - 1];
                best = trial.clone();
            }
            return;
        }
        // The smallest factor cannot exceed the geometric mean of those to come, nor the next one fall below it.
        double mean = Math.pow(rest, 1.0 / left);
        int smallestAtMost = (int) (mean + 1e-6);
        for (int factor : divisors) {
            int largest = chosen == 0 ? factor : trial[0];
            if (factor > (chosen == 0 ? rest : trial[chosen - 1]) || largest - smallestAtMost >= bestSpread) {
                return;
            }
            if (factor > 1 && rest % factor == 0 && factor + 0.5 > mean) {
                trial[chosen] = factor;
                extend(chosen + 1, rest / factor);
            }
        }
    }
}
