package dev.verba.launcher.site;

import dev.verba.engine.bootstrap.mpiexec.LauncherParams;
import dev.verba.engine.params.Params;
import java.util.List;
import java.util.function.Consumer;
import sun.misc.Signal;
import sun.misc.SignalHandler;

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

    private void handle(Consumer<String> handler, boolean jobControl) {
        SignalHandler ifForwarded = new Filter(forwarded, handler);
        for (String name : ALWAYS_HANDLED) {
            install(name, ifForwarded);
        }
        for (String name : forwarded) {
            if (jobControl || !(name.equals(SUSPEND) || name.equals(CONTINUE))) {
                install(name, ifForwarded);
            }
        }
    }

    /** HotSpot gives up SIGUSR2, which it needs only for profilers. */
    @SuppressWarnings("EmptyCatch") // a signal that this system lacks never comes
    private static void install(String name, SignalHandler handler) {
        try {
            Signal.handle(new Signal(name), handler);
        } catch (IllegalArgumentException _) {
        }
    }

    private record Filter(List<String> wanted, Consumer<String> handler) implements SignalHandler {
        @Override
        public void handle(Signal signal) {
            if (wanted.contains(signal.getName())) {
                handler.accept(signal.getName());
            }
        }
    }

    /** {@return the signal's number on this system} */
    static int number(String name) {
        return new Signal(name).getNumber();
    }
}
