package dev.verba.launcher;

import dev.verba.launcher.hosts.HostException;
import dev.verba.launcher.options.MpjrunOptions;
import dev.verba.launcher.options.UsageException;
import java.util.List;

/** The commands {@code mpjrun.sh} and {@code fmpjrun}, which are {@code mpiexec} under other options. */
public final class Mpjrun {
    private static final int STATUS_USAGE = 2;

    private Mpjrun() {}

    /** Takes the name of the command, then its arguments. */
    public static void main(String[] args) throws InterruptedException {
        try {
            MpjrunOptions options =
                    new MpjrunOptions(args[0].equals("fmpjrun"), List.of(args).subList(1, args.length));
            if (options.asksForHelp()) {
                System.out.print(MpjrunOptions.HELP);
            } else {
                Mpiexec.main(options.forMpiexec().toArray(String[]::new));
            }
        } catch (UsageException | HostException e) {
            System.err.println(args[0] + ": " + e.getMessage());
            System.exit(STATUS_USAGE);
        }
    }
}
