package dev.verba.launcher;

import dev.verba.engine.bootstrap.BootstrapException;
import dev.verba.engine.bootstrap.JobFiles;
import dev.verba.engine.bootstrap.JobIdentity;
import dev.verba.engine.params.ParamException;
import dev.verba.engine.params.Params;
import dev.verba.launcher.job.Job;
import dev.verba.launcher.job.JobPlan;
import dev.verba.launcher.job.LocalStarter;
import dev.verba.launcher.job.Placement;
import dev.verba.launcher.job.WorldPlan;
import dev.verba.launcher.program.Program;
import dev.verba.launcher.program.ProgramException;
import dev.verba.launcher.program.ProgramResolver;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ParameterException;

/** The command {@code mpiexec}. Its script sets the property {@code verba.library} to the library's class path. */
public final class Mpiexec {
    private static final int STATUS_FAILED = 1;
    private static final int STATUS_USAGE = 2;

    private Mpiexec() {}

    public static void main(String[] args) throws InterruptedException {
        int status;
        try {
            MpiexecOptions options = new MpiexecOptions(args);
            status = options.printedHelp() ? 0 : launch(options);
        } catch (ParameterException e) {
            status = refuse(STATUS_USAGE, e.getMessage() + "\nmpiexec --help lists the options.");
        } catch (ParamException e) {
            status = refuse(STATUS_USAGE, e.getMessage());
        } catch (ProgramException | BootstrapException e) {
            status = refuse(STATUS_FAILED, e.getMessage());
        } catch (IOException e) {
            status = refuse(STATUS_FAILED, "Cannot run the job: " + e);
        }
        System.exit(status);
    }

    private static int launch(MpiexecOptions options) throws IOException, InterruptedException {
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.keySet().removeIf(variable -> !LocalStarter.isInherited(variable));
        environment.putAll(options.variables());

        JobIdentity identity = JobIdentity.random();
        // A job clears up after itself. This covers a failure, or Ctrl-C, while its program is being compiled.
        Thread clearUp = new Thread(() -> JobFiles.remove(identity.id()));
        Runtime.getRuntime().addShutdownHook(clearUp);
        Program program = new ProgramResolver(
                        System.getProperty("verba.library"), environment, JobFiles.compiledClasses(identity.id()))
                .resolve(options.javaOptions(), options.programWords());
        // Only refusals count here. Rank 0 prints the warnings, as it must under any other launcher.
        Params.load(environment, options.javaOptions().properties()).validate();

        Placement placement = Placement.onThisHost(options.ranks());
        WorldPlan.Part all = new WorldPlan.Part(program, options.ranks(), Path.of("."), options.variables());
        JobPlan plan = new JobPlan(
                new WorldPlan(identity, List.of(all), placement, ""), options.tagOutput(), options.timeoutSeconds());
        Runtime.getRuntime().removeShutdownHook(clearUp);
        return new Job(plan, new LocalStarter()).run();
    }

    private static int refuse(int status, @Nullable String message) {
        System.err.println("mpiexec: " + message);
        return status;
    }
}
