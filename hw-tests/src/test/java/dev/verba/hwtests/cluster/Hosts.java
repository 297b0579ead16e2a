package dev.verba.hwtests.cluster;

import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import dev.verba.tests.support.Running;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Hosts, usually node1 and node2, as {@code hw-tests/cluster/hosts} makes them. Closing ends all that runs on them. */
final class Hosts implements AutoCloseable {
    /** What stands in for ssh. */
    static final Path ON = Checkout.path("hw-tests/cluster/on");

    static final String HYDRA = "mpiexec.hydra -launcher rsh -launcher-exec " + ON;
    static final String MPIEXEC = Checkout.path("bin/mpiexec") + " --mca plm_rsh_agent " + ON;

    private static final String CLASS_PATH = Checkout.library() + ":" + Checkout.classPathOf(Hosts.class);

    private final Running keeper;
    private final long pid;

    private Hosts(int count, Object... services) {
        keeper = Command.of(Checkout.path("hw-tests/cluster/hosts"), count)
                .arguments(services)
                .arguments("sh", "-c", "echo ready; exec cat")
                .timeout(Duration.ofMinutes(20))
                .start();
        keeper.awaitOutput(out -> out.contains("ready"));
        keeper.await("the process on node1", () -> !cats().isEmpty());
        pid = cats().getFirst().pid();
    }

    static Hosts plain() {
        return new Hosts(2);
    }

    static Hosts withSshd() {
        return new Hosts(2, Checkout.path("hw-tests/cluster/sshd"));
    }

    static Hosts withSlurm() {
        return withSlurm(2);
    }

    static Hosts withSlurm(int count) {
        return new Hosts(count, Checkout.path("hw-tests/cluster/slurm"));
    }

    private List<ProcessHandle> cats() {
        return keeper.handle()
                .descendants()
                .filter(process -> process.info().command().orElse("").endsWith("/cat"))
                .toList();
    }

    /** {@return the shell words that run a class of these tests with plain java} */
    static String java(Class<?> main) {
        return Command.JAVA
                + " --enable-native-access=ALL-UNNAMED -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -cp "
                + CLASS_PATH + " " + main.getName();
    }

    /** {@return a shell script, to be run on node1} */
    Command script(String script) {
        return Command.of("nsenter", "--target", pid, "--pid", "--net", "--uts", "--mount", "sh", "-ec", script)
                .variable("TMPDIR", "/run/local")
                .variable("SLURM_CONF", "/run/slurm/slurm.conf");
    }

    Result run(String script) {
        return script(script).run();
    }

    /** {@return the output of a script that must succeed on that host} */
    String on(int host, String script) {
        return script(ON + " node" + host + " \"set -e; $0\"")
                .arguments(script)
                .run()
                .expectStatus(0)
                .out()
                .strip();
    }

    /** Runs a script on each host, with its number in {@code $n}. {@return all output} */
    String onBoth(String script) {
        return on(1, "n=1; " + script) + on(2, "n=2; " + script);
    }

    @Override
    public void close() {
        try (keeper) {
            keeper.finish();
        }
    }
}
