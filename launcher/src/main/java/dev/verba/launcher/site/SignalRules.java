package dev.verba.launcher.site;

import dev.verba.engine.bootstrap.mpiexec.LauncherParams;
import dev.verba.engine.bootstrap.mpiexec.Signals;
import dev.verba.engine.params.Params;
import java.util.List;
import java.util.function.Consumer;

/**
 * How a job's ranks get signals, alike on every host. Names have no "SIG".
 *
 * @param graceSeconds the time between SIGTERM and SIGKILL
 * @param sparesChildren whether a forwarded signal goes only to the process that was started as the rank
 * @param forwarded the signals that ranks get when the launcher does
 */
public record SignalRules(int graceSeconds, boolean sparesChildren, List<String> forwarded) {
    public static final String STOP = "STOP";
    public static final String CONTINUE = "CONT";
    public static final String SUSPEND = "TSTP";

    /** The script {@code mpiexec} ignores these while it starts. Ranks would inherit that, but not a handler. */
    private static final List<String> ALWAYS_HANDLED = List.of("USR1", "USR2");

    public static SignalRules of(Params params) {
        return new SignalRules(
                params.get(LauncherParams.GRACE),
                params.get(LauncherParams.SPARES_CHILDREN),
                params.get(LauncherParams.FORWARDED_SIGNALS));
    }

    /** Has this process's signals of the forwarded kinds go to the handler, each on a new thread. */
    public void handleAll(Consumer<String> handler) {
        handle(handler, true);
    }

    /** The same without those of job control. */
    public void handleWarnings(Consumer<String> handler) {
        handle(handler, false);
    }

    /** HotSpot gives up SIGUSR2, which it needs only for profilers. */
    private void handle(Consumer<String> handler, boolean jobControl) {
        for (String name : ALWAYS_HANDLED) {
            if (!forwarded.contains(name)) {
                Signals.handle(name, _ -> {});
            }
        }
        for (String name : forwarded) {
            if (jobControl || !(name.equals(SUSPEND) || name.equals(CONTINUE))) {
                Signals.handle(name, handler);
            }
        }
    }
}
