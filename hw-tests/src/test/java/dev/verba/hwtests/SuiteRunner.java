package dev.verba.hwtests;

import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.stream.Stream;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** Runs the JUnit test classes that are named without Maven, which is too slow for a guest. Fails unless all ran and passed. */
public final class SuiteRunner extends SummaryGeneratingListener {
    private long startNanos;

    public static void main(String[] args) {
        SuiteRunner listener = new SuiteRunner();
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(Stream.of(args)
                                        .map(DiscoverySelectors::selectClass)
                                        .toList())
                                .filters(EngineFilter.includeEngines("junit-jupiter"))
                                .build(),
                        listener);
        TestExecutionSummary summary = listener.getSummary();
        summary.printFailuresTo(new PrintWriter(System.err, true, StandardCharsets.UTF_8), 40);
        long passed = summary.getTestsSucceededCount();
        System.out.println(passed + " of " + summary.getTestsFoundCount() + " tests passed");
        System.exit(
                passed > 0 && passed == summary.getTestsFoundCount() && summary.getTotalFailureCount() == 0 ? 0 : 1);
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        super.executionStarted(test);
        startNanos = System.nanoTime();
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        super.executionFinished(test, result);
        if (test.isTest()) {
            long millis = (System.nanoTime() - startNanos) / 1_000_000;
            System.out.println(result.getStatus() + " " + test.getDisplayName() + " in " + millis + " ms");
        }
    }
}
