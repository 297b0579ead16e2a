package dev.verba.launcher.job;

/**
 * All that is settled before the first rank starts.
 *
 * @param timeoutSeconds 0 for no limit
 */
public record JobPlan(WorldPlan first, boolean tagOutput, int timeoutSeconds) {}
