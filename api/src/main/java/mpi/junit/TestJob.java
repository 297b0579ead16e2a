package mpi.junit;

import static org.junit.platform.commons.support.AnnotationSupport.findAnnotation;
import static org.junit.platform.commons.support.AnnotationSupport.isAnnotated;

import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mpi.RankFailedException;
import mpi.ThreadRanks;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.commons.support.ReflectionSupport;
import org.opentest4j.AssertionFailedError;
import org.opentest4j.TestAbortedException;

/** Runs a test as its {@link MpiTest} says, and gives a rank's failure the kind by which JUnit judges it. */
final class TestJob {
    private static final String TIMEOUT_KEY = "mpi.junit.timeoutSeconds";

    private final ExtensionContext context;
    private final MpiTest settings;

    TestJob(ExtensionContext context) {
        this.context = context;
        settings =
                findAnnotation(context.getRequiredTestMethod(), MpiTest.class).orElseThrow();
    }

    IntStream sizes() {
        if (settings.ranks().length == 0) {
            throw new ExtensionConfigurationException("@MpiTest lists no ranks. Give at least one number.");
        }
        return Arrays.stream(settings.ranks());
    }

    void run(int ranks, ReflectiveInvocationContext<Method> call) {
        Object instance = call.getTarget().orElseThrow();
        Object[] arguments = call.getArguments().toArray();
        try {
            job(ranks).run(_ -> ReflectionSupport.invokeMethod(call.getExecutable(), instance, arguments));
        } catch (RankFailedException e) {
            rethrow(e, ranks);
        }
    }

    private ThreadRanks job(int ranks) {
        ThreadRanks job = ThreadRanks.of(ranks);
        for (String setting : settings.mca()) {
            String[] parts = setting.split("=", 2);
            if (parts.length != 2) {
                throw new ExtensionConfigurationException(
                        "@MpiTest has mca = \"" + setting + "\". Write name=value, as in \"btl=self,tcp\".");
            }
            job = job.with(parts[0], parts[1]);
        }
        return timeoutSeconds().map(Duration::ofSeconds).map(job::within).orElse(job);
    }

    private Optional<Long> timeoutSeconds() {
        if (settings.timeoutSeconds() >= 0) {
            return Optional.of(settings.timeoutSeconds());
        }
        // JUnit interrupts the test when that runs out, which shows the stacks too.
        return hasJunitTimeout(context)
                ? Optional.of(0L)
                : context.getConfigurationParameter(TIMEOUT_KEY, text -> Long.valueOf(text.strip()));
    }

    private static boolean hasJunitTimeout(ExtensionContext level) {
        return isAnnotated(level.getElement(), Timeout.class)
                || level.getParent().filter(TestJob::hasJunitTimeout).isPresent();
    }

    /** One rank's failed assumption must not hide another's failure. */
    private static void rethrow(RankFailedException first, int ranks) {
        RankFailedException chosen = Stream.concat(Stream.of(first), Arrays.stream(first.getSuppressed()))
                .filter(RankFailedException.class::isInstance)
                .map(RankFailedException.class::cast)
                .filter(failure -> !(failure.getCause() instanceof TestAbortedException))
                .findFirst()
                .orElse(first);
        Throwable cause = Objects.requireNonNull(chosen.getCause());
        String text = "rank " + chosen.getRank() + " of " + ranks + ": "
                + Objects.requireNonNullElse(cause.getMessage(), cause.toString());
        switch (cause) {
            case TestAbortedException _ -> throw standingFor(chosen, new TestAbortedException(text, cause));
            case AssertionFailedError failed
            when failed.isExpectedDefined() && failed.isActualDefined() ->
                throw standingFor(
                        chosen, new AssertionFailedError(text, failed.getExpected(), failed.getActual(), cause));
            case AssertionError _ -> throw standingFor(chosen, new AssertionFailedError(text, cause));
            default -> throw chosen;
        }
    }

    private static <T extends Throwable> T standingFor(RankFailedException failure, T substitute) {
        substitute.setStackTrace(failure.getStackTrace());
        Arrays.stream(failure.getSuppressed()).forEach(substitute::addSuppressed);
        return substitute;
    }
}
