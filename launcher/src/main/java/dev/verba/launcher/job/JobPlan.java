package dev.verba.launcher.job;

import dev.verba.launcher.program.Program;
import java.util.Map;

/**
 * All that is settled before the first rank starts.
 *
 * @param variables what the ranks' environment has beyond the launcher's
 * @param timeoutSeconds 0 for no limit
 */
public record JobPlan(
        Program program, Placement placement, Map<String, String> variables, boolean tagOutput, int timeoutSeconds) {}
