package dev.verba.engine.membership;

import dev.verba.engine.bootstrap.BootstrapException;
import dev.verba.engine.bootstrap.SpawnRequest;
import dev.verba.engine.bootstrap.mpiexec.Spawns;
import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.params.Params;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Has the launcher start a job, and accepts it at a port that is open for just that. */
public final class Spawning {
    private Spawning() {}

    /** {@return what a program asks for} Each of {@code infos} gives the value of a command's hint, or null. */
    public static List<SpawnRequest.App> apps(
            String[] commands,
            String @Nullable [][] argv,
            int[] maxprocs,
            @Nullable List<Function<String, @Nullable String>> infos) {
        int count = Mistake.requireGiven(commands, ErrorClass.ARG, "commands").length;
        if (count == 0
                || Mistake.requireGiven(maxprocs, ErrorClass.ARG, "maxprocs").length < count
                || (argv != null && argv.length < count)
                || (infos != null && infos.size() < count)) {
            throw new Mistake(
                    ErrorClass.ARG,
                    "There are " + count + " commands. Give at least one, and for each an entry in maxprocs,"
                            + " and in argv and info unless those are null.");
        }
        List<SpawnRequest.App> apps = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            if (maxprocs[i] < 1) {
                throw new Mistake(ErrorClass.ARG, "The number of processes is " + maxprocs[i] + ". Use 1 or more.");
            }
            List<String> words = new ArrayList<>(List.of(Mistake.requireGiven(commands[i], ErrorClass.ARG, "command")));
            // As in C, a null ends the arguments.
            if (argv != null && argv[i] != null) {
                Arrays.stream(argv[i]).takeWhile(Objects::nonNull).forEach(words::add);
            }
            Map<String, String> hints = new HashMap<>();
            for (String key : SpawnRequest.HINTS) {
                String value = infos == null ? null : infos.get(i).apply(key);
                if (value != null) {
                    hints.put(key, key.endsWith("file") ? absolute(value) : value);
                }
            }
            String folder = infos == null ? null : infos.get(i).apply("wdir");
            apps.add(new SpawnRequest.App(words, maxprocs[i], absolute(folder == null ? "" : folder), hints));
        }
        return apps;
    }

    public static LeaderLink start(ConnectedJobs jobs, Params params, List<SpawnRequest.App> apps) {
        String classPath = Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(Spawning::absolute)
                .collect(Collectors.joining(File.pathSeparator));
        try {
            Port port = jobs.ports().openPort(true);
            try {
                SpawnRequest request = new SpawnRequest(port.name(), classPath, params.given(), apps);
                jobs.blockingCalls().run(() -> {
                    Spawns.request(request);
                    jobs.tolerance().noteSpawn();
                    return request;
                });
                return jobs.ports().awaitCaller(port);
            } finally {
                jobs.ports().close(port);
            }
        } catch (BootstrapException e) {
            throw new Mistake(ErrorClass.SPAWN, String.valueOf(e.getMessage()));
        } catch (IOException e) {
            throw new Mistake(ErrorClass.SPAWN, "No port can be opened for the new job: " + e.getMessage() + ".", e);
        }
    }

    private static String absolute(String path) {
        return new File(path).getAbsolutePath();
    }
}
