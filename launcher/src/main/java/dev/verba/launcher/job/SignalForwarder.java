package dev.verba.launcher.job;

import dev.verba.launcher.site.SignalRules;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Passes on to all ranks the signals that the launcher or an agent gets. Safe for any thread. */
final class SignalForwarder implements Consumer<String> {
    /** A scheduler signals the launcher and its agents together. Within this time, theirs are all one signal. */
    private static final Duration TOGETHER = Duration.ofSeconds(2);

    private record Wave(long startNanos, Set<Object> sources) {}

    private final Sites sites;
    private final Map<String, Wave> waves = new HashMap<>();
    private final AtomicInteger resumptions = new AtomicInteger();

    SignalForwarder(Sites sites) {
        this.sites = sites;
    }

    /** Takes a signal of the launcher's own. */
    @Override
    public void accept(String signal) {
        switch (signal) {
            case SignalRules.SUSPEND -> suspend(resumptions.get());
            case SignalRules.CONTINUE -> {
                resumptions.incrementAndGet();
                resume();
            }
            default -> forward(signal, this);
        }
    }

    synchronized void forward(String signal, Object source) {
        Wave wave = waves.get(signal);
        if (wave == null || System.nanoTime() - wave.startNanos > TOGETHER.toNanos() || !wave.sources.add(source)) {
            waves.put(signal, new Wave(System.nanoTime(), new HashSet<>(Set.of(source))));
            sites.signal(signal);
        }
    }

    /** Ranks have no terminal, so SIGTSTP might not stop them. The launcher stops last, which gives the shell its prompt. */
    private synchronized void suspend(int resumptionsBefore) {
        if (resumptions.get() == resumptionsBefore) {
            sites.signal(SignalRules.STOP);
        }
        if (resumptions.get() == resumptionsBefore) {
            stopThisProcess();
        }
    }

    /** Java cannot send SIGSTOP, and the reaper has gone by the time that only output is left. */
    private static void stopThisProcess() {
        try {
            var _ = new ProcessBuilder("/bin/sh", "-c", "kill -s STOP $PPID")
                    .start()
                    .waitFor();
        } catch (IOException e) {
            System.err.println(
                    "[verba] The ranks are stopped until SIGCONT, but mpiexec cannot stop: " + e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void resume() {
        sites.signal(SignalRules.CONTINUE);
    }
}
