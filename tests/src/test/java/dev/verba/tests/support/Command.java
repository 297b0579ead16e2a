package dev.verba.tests.support;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A command to run with a time limit, without the parameter variables of whoever runs the tests.
 *
 * {@snippet :
 * Result result = Command.job(4, Ring.class, "--mca", "btl", "self,tcp").arguments("100").run().expectStatus(0);
 * }
 */
public final class Command {
    /** The one that runs the tests. */
    public static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");

    private final ProcessBuilder builder;
    private Duration timeout = Duration.ofMinutes(2);

    private Command(List<String> words) {
        builder = new ProcessBuilder(new ArrayList<>(words));
        builder.environment().keySet().removeIf(name -> name.matches("(VERBA|OMPI)_MCA_.*|CLASSPATH"));
    }

    /** Each word is taken as its {@code toString()}. */
    public static Command of(Object... words) {
        return new Command(List.of()).arguments(words);
    }

    /** {@return one of the checkout's commands in bin} */
    public static Command bin(String name, Object... arguments) {
        return of(Checkout.path("bin/" + name)).arguments(arguments);
    }

    public static Command mpiexec(Object... arguments) {
        return bin("mpiexec", arguments);
    }

    /** {@return mpiexec, with these options, running a main class from the test sources} */
    public static Command job(int ranks, Class<?> main, Object... options) {
        return mpiexec("-n", ranks).arguments(options).arguments("-cp", Checkout.classPathOf(main), main.getName());
    }

    /** The same for a program from examples or benchmarks, by its class's name. */
    public static Command job(int ranks, String main, Object... options) {
        return mpiexec("-n", ranks)
                .arguments(options)
                .arguments("-cp", Checkout.path("tests/target/test-classes"), main);
    }

    public Command arguments(Object... more) {
        Arrays.stream(more).map(Object::toString).forEach(builder.command()::add);
        return this;
    }

    public Command variable(String name, Object value) {
        builder.environment().put(name, value.toString());
        return this;
    }

    public Command in(Path folder) {
        builder.directory(folder.toFile());
        return this;
    }

    public Command timeout(Duration limit) {
        timeout = limit;
        return this;
    }

    /** Runs it to its end, with nothing on standard input. */
    public Result run() {
        try (Running running = start()) {
            return running.finish();
        }
    }

    public Running start() {
        return new Running(builder, timeout);
    }
}
