package dev.verba.launcher;

import dev.verba.engine.bootstrap.BootstrapException;
import dev.verba.engine.params.ParamException;
import dev.verba.launcher.hosts.HostException;
import dev.verba.launcher.job.Job;
import dev.verba.launcher.job.JobPlan;
import dev.verba.launcher.options.MpiexecOptions;
import dev.verba.launcher.options.UsageException;
import dev.verba.launcher.program.ProgramException;
import dev.verba.launcher.remote.Agent;
import dev.verba.launcher.remote.UnreachableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The command {@code mpiexec}. Its script sets the property {@code verba.library} to the library's class path. */
public final class Mpiexec {
    private static final int STATUS_FAILED = 1;
    private static final int STATUS_USAGE = 2;

    private Mpiexec() {}

    public static void main(String[] args) throws InterruptedException {
        if (args.length == 1 && args[0].equals(Agent.ARGUMENT)) {
            Agent.run();
            return;
        }
        int status;
        try {
            status = run(new MpiexecOptions(args));
        } catch (UsageException e) {
            status = refuse(STATUS_USAGE, e.getMessage() + "\nmpiexec --help lists the options.");
        } catch (ParamException | HostException e) {
            status = refuse(STATUS_USAGE, e.getMessage());
        } catch (ProgramException | BootstrapException | UnreachableException e) {
            status = refuse(STATUS_FAILED, e.getMessage());
        } catch (IOException | InvalidPathException e) {
            status = refuse(STATUS_FAILED, "Cannot run the job: " + e);
        }
        System.exit(status);
    }

    private static int run(MpiexecOptions options) throws IOException, InterruptedException {
        String information = options.information();
        if (information != null) {
            System.out.print(information);
            return 0;
        }
        reportPid(options.pidFile());
        JobPlanner planner = new JobPlanner(options);
        JobPlan plan;
        try {
            plan = planner.plan();
        } catch (RuntimeException e) {
            planner.sites().endAll(true);
            planner.sites().close();
            throw e;
        }
        if (options.displaysMap()) {
            System.err.print(plan.first().placement().describe());
        }
        if (!options.launches()) {
            planner.sites().endAll(false);
            planner.sites().close();
            return 0;
        }
        return new Job(plan).run();
    }

    private static void reportPid(@Nullable String file) throws IOException {
        String line = ProcessHandle.current().pid() + "\n";
        switch (file) {
            case null -> {}
            case "-" -> System.out.print(line);
            case "+" -> System.err.print(line);
            default -> Files.writeString(Path.of(file), line);
        }
    }

    private static int refuse(int status, @Nullable String message) {
        System.err.println("mpiexec: " + message);
        return status;
    }
}
