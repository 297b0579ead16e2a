package dev.verba.hwtests;

import dev.verba.tests.support.Checkout;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** Somewhere to run commands that has an RDMA device: this machine if it has one, and otherwise a SoftRoCE guest. */
final class RdmaHost {
    static final String SOFTROCE = Checkout.path("hw-tests/softroce").toString();

    /** A second host with a card, which this one reaches by ssh. {@code hw-tests/on-cards} names it. */
    static final String OTHER_HOST = System.getProperty("verba.otherHost");

    private final boolean guest;
    private final Path spool;
    private final Process server;
    private int commands;

    /**
     * {@return this machine, or a guest} A guest has half the cores, since two such waste fewer than one with all of them.
     * The folder is empty, and under the temporary folder.
     */
    static RdmaHost alone(Path folder) throws IOException {
        return new RdmaHost(folder, hasActivePort() ? 0 : 1);
    }

    /** {@return the first of two connected hosts: this machine if {@link #OTHER_HOST} is set, and otherwise guest1} Two guests have two rails. */
    static RdmaHost firstOfTwo(Path folder) throws IOException {
        return new RdmaHost(folder, OTHER_HOST == null ? 2 : 0);
    }

    private RdmaHost(Path spool, int guests) throws IOException {
        this.spool = spool;
        guest = guests > 0;
        List<String> command =
                new ArrayList<>(guest ? List.of(SOFTROCE, "--guests=" + guests, "--rails=" + guests) : List.of());
        command.addAll(List.of(Checkout.path("hw-tests/src/test/sh/serve").toString(), spool.toString()));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(Checkout.path("").toFile())
                .redirectErrorStream(true)
                .redirectOutput(spool.resolve("log").toFile());
        // The guest must see the test libraries, wherever Maven keeps them.
        builder.environment().put("SOFTROCE_SHARE", System.getProperty("localRepository", ""));
        int cores = Math.clamp(Runtime.getRuntime().availableProcessors() / 2, 1, 4);
        builder.environment().put("SOFTROCE_CORES", Integer.toString(cores));
        server = builder.start();
        Runtime.getRuntime().addShutdownHook(new Thread(server::destroy));
    }

    boolean isGuest() {
        return guest;
    }

    private static boolean hasActivePort() throws IOException {
        for (File device : children(new File("/sys/class/infiniband"))) {
            for (File port : children(new File(device, "ports"))) {
                if (Files.readString(port.toPath().resolve("state")).contains("ACTIVE")) {
                    return true;
                }
            }
        }
        return false;
    }

    private static File[] children(File folder) {
        return Objects.requireNonNullElse(folder.listFiles(), new File[0]);
    }

    /** Runs a command in the checkout, when any earlier one has ended. It is ended, with status 124, if it takes longer than the limit. */
    Outcome run(Duration limit, List<String> command) throws IOException, InterruptedException {
        // A guest has its own device. All other hosts share this machine's, and so its count of packets.
        synchronized (guest ? this : RdmaHost.class) {
            return runNow(limit, command);
        }
    }

    private Outcome runNow(Duration limit, List<String> command) throws IOException, InterruptedException {
        Path folder = Files.createDirectory(spool.resolve(Integer.toString(++commands)));
        List<String> limited = new ArrayList<>(List.of("timeout", "--kill-after=10", limit.toSeconds() + "s"));
        limited.addAll(command);
        Files.move(
                Files.writeString(folder.resolve("draft"), String.join("\0", limited) + "\0"),
                folder.resolve("command"));
        while (Files.notExists(folder.resolve("status"))) {
            if (server.waitFor(100, TimeUnit.MILLISECONDS)) {
                throw new IOException("the test bed has stopped:\n" + Files.readString(spool.resolve("log")));
            }
        }
        String[] ending = Files.readString(folder.resolve("status")).strip().split(" ", 2);
        return new Outcome(
                Integer.parseInt(ending[0]),
                Files.readString(folder.resolve("stdout")),
                Files.readString(folder.resolve("stderr")),
                Long.parseLong(ending[1]));
    }

    void stop() throws IOException, InterruptedException {
        Files.writeString(spool.resolve("stop"), "");
        if (!server.waitFor(30, TimeUnit.SECONDS)) {
            server.destroy();
            server.waitFor();
        }
    }
}
