package dev.verba.launcher.job;

import dev.verba.launcher.output.OutputStyle;

/**
 * All that is settled before the first rank starts.
 *
 * @param timeoutSeconds 0 for no limit
 * @param inputRank the rank that reads standard input, or -1
 * @param debugRank the rank that waits for a debugger, or -1
 */
public record JobPlan(
        WorldPlan first,
        Sites sites,
        SpawnPlacer placer,
        OutputStyle output,
        int timeoutSeconds,
        int inputRank,
        int debugRank) {}
