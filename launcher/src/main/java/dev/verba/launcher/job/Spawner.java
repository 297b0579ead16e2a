package dev.verba.launcher.job;

import dev.verba.engine.bootstrap.JobFiles;
import dev.verba.engine.bootstrap.JobIdentity;
import dev.verba.engine.bootstrap.SpawnRequest;
import dev.verba.engine.params.Params;
import dev.verba.launcher.program.JavaOptions;
import dev.verba.launcher.program.Program;
import dev.verba.launcher.program.ProgramException;
import dev.verba.launcher.program.ProgramResolver;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Turns ranks' requests into plans for further worlds, and keeps track of what those take. Safe for any thread. */
final class Spawner {
    private static final int MAX_SHOWN_CHARS = 80;

    private final Map<String, String> variables;
    private final Set<String> jobsWithFiles = new HashSet<>();
    private int runningRanks;

    Spawner(WorldPlan first) {
        this.variables = first.parts().getFirst().variables();
        this.runningRanks = first.placement().size();
        jobsWithFiles.add(first.identity().id());
    }

    /** Throws a {@link ProgramException} or a {@link ParamException} if the request cannot be met. */
    synchronized WorldPlan plan(SpawnRequest request) {
        long ranks = request.apps().stream().mapToLong(SpawnRequest.App::ranks).sum();
        if (runningRanks + ranks > Placement.MAX_RANKS_ON_A_HOST) {
            throw new ProgramException(ranks + " more ranks beside the " + runningRanks + " that run would exceed the"
                    + " limit of " + Placement.MAX_RANKS_ON_A_HOST + " on a host. Spawn fewer.");
        }
        JobIdentity identity = JobIdentity.random();
        List<WorldPlan.Part> parts = new ArrayList<>();
        try {
            for (SpawnRequest.App app : request.apps()) {
                parts.add(part(request, app, parts.size(), identity));
            }
        } catch (RuntimeException e) {
            JobFiles.remove(identity.id());
            throw e;
        }
        Placement placement = Placement.onThisHost((int) ranks, runningRanks);
        runningRanks += (int) ranks;
        jobsWithFiles.add(identity.id());
        return new WorldPlan(identity, parts, placement, describe(request));
    }

    private WorldPlan.Part part(SpawnRequest request, SpawnRequest.App app, int index, JobIdentity identity) {
        Path folder = Path.of(app.folder());
        if (!Files.isDirectory(folder)) {
            throw new ProgramException("There is no folder " + folder + " to run in. Check the hint wdir.");
        }
        Map<String, String> added = new HashMap<>(variables);
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.putAll(added);
        environment.put("CLASSPATH", request.classPath());
        JavaOptions options = new JavaOptions();
        Path classes = JobFiles.compiledClasses(identity.id()).resolve(Integer.toString(index));
        Program program = new ProgramResolver(System.getProperty("verba.library"), environment, classes, folder)
                .resolveSpawned(options, app.words());
        // They go in at the strongest level, so a child's own option has to take one out.
        request.parameters().forEach((name, value) -> {
            if (options.properties().containsKey("mca." + name)) {
                added.remove(Params.COMMAND_LINE_PREFIX + name);
            } else {
                added.put(Params.COMMAND_LINE_PREFIX + name, value);
            }
        });
        Params.load(added, options.properties()).validate();
        added.put(SpawnRequest.PARENT_PORT, request.parentPort());
        added.put(SpawnRequest.APP_NUMBER, Integer.toString(index));
        return new WorldPlan.Part(program, app.ranks(), folder, added);
    }

    /** Keeps the end of each command, where the program's name usually is. */
    private static String describe(SpawnRequest request) {
        return request.apps().stream()
                .map(app -> String.join(" ", app.words()))
                .map(line -> line.length() <= MAX_SHOWN_CHARS
                        ? line
                        : "..." + line.substring(line.length() - MAX_SHOWN_CHARS))
                .distinct()
                .collect(Collectors.joining(" : "));
    }

    /** All of a world's ranks have exited. Classes that were compiled for it stay, since its children may use them. */
    synchronized void ended(WorldPlan plan) {
        runningRanks -= plan.placement().size();
        String id = plan.identity().id();
        if (Files.notExists(JobFiles.compiledClasses(id))) {
            JobFiles.remove(id);
            jobsWithFiles.remove(id);
        }
    }

    synchronized void removeFiles() {
        jobsWithFiles.forEach(JobFiles::remove);
    }
}
