package dev.verba.hwtests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What the tests on RDMA hosts share. */
final class Jobs {
    static final Duration LIMIT = Duration.ofMinutes(6);
    private static final Duration SUITE_LIMIT = Duration.ofMinutes(20);

    private Jobs() {}

    /** {@return mpiexec with options, which are parted by spaces, and a compiled program} */
    static List<String> mpiexec(String options, String main, String... arguments) {
        List<String> command = new ArrayList<>(List.of("bin/mpiexec"));
        command.addAll(section(options, main));
        command.addAll(List.of(arguments));
        return command;
    }

    static List<String> section(String options, String main) {
        String classPath = "hw-tests/target/test-classes:tests/target/test-classes";
        return Stream.concat(Stream.of(options.split(" ")), Stream.of("-cp", classPath, main))
                .toList();
    }

    /** Expects a {@link Ring} of two that went over TCP, and one line that says why. */
    static void assertFellBack(Outcome job, String... reasons) {
        assertEquals(Ring.success("tcp", "tcp"), job.succeeded().out());
        assertEquals(1, job.notices().size(), job::toString);
        assertTrue(job.err().contains("using tcp instead of rdma"), job::toString);
        assertTrue(Stream.of(reasons).allMatch(job.err()::contains), job::toString);
    }

    /** Runs test classes of this module, or of {@code tests}, over RDMA, in a JVM with the options that ranks get. */
    static Outcome runSuite(RdmaHost host, String... classes) throws Exception {
        return runSuite(host, "exec \"$0\" $VERBA_JAVA_OPTIONS", List.of(classes));
    }

    /** The same with the optimising compiler, which writes what it compiles to the log. In a guest that is safe only on one core. */
    static Outcome runSuiteWithC2(RdmaHost host, Path log, String... classes) throws Exception {
        // A short run would end with the transport still in the compiler's queue, so its methods are compiled early and
        // at once.
        String transport = "dev.verba.transport.rdma.*::*";
        String start = "exec " + (host.isGuest() ? "taskset -c 0 " : "") + "\"$0\" $VERBA_JAVA_OPTIONS"
                + " -XX:TieredStopAtLevel=4 -XX:CompileCommand=quiet"
                + " '-XX:CompileCommand=CompileThresholdScaling," + transport + ",0.02'"
                + " '-XX:CompileCommand=BackgroundCompilation," + transport + ",false'"
                + " -Xlog:async '-Xlog:jit+compilation=debug:file=" + log + "'";
        return runSuite(host, start, List.of(classes));
    }

    private static Outcome runSuite(RdmaHost host, String start, List<String> classes) throws Exception {
        String classPath =
                Checkout.path("tests/target/test-classes") + File.pathSeparator + System.getProperty("java.class.path");
        List<String> command = new ArrayList<>(List.of(
                "sh",
                "-c",
                start + " \"$@\"",
                Command.JAVA.toString(),
                "-ea",
                "--enable-native-access=ALL-UNNAMED",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-Dverba.test.transports=rdma",
                "-Dverba.checkout=" + Checkout.path(""),
                "-Djunit.jupiter.execution.parallel.enabled=false",
                "-cp",
                classPath,
                SuiteRunner.class.getName()));
        command.addAll(classes);
        Outcome suite = host.run(SUITE_LIMIT, command);
        suite.out().lines().filter(line -> !line.contains("counter ")).forEach(System.out::println);
        return suite.succeeded();
    }
}
