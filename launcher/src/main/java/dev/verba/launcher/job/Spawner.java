package dev.verba.launcher.job;

import dev.verba.engine.bootstrap.JobFiles;
import dev.verba.engine.bootstrap.JobIdentity;
import dev.verba.engine.bootstrap.SpawnRequest;
import dev.verba.engine.params.Params;
import dev.verba.launcher.program.JavaOptions;
import dev.verba.launcher.program.Program;
import dev.verba.launcher.program.ProgramException;
import dev.verba.launcher.program.ProgramParams;
import dev.verba.launcher.program.ProgramResolver;
import dev.verba.launcher.site.LaunchSite;
import dev.verba.launcher.site.LocalSite;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Turns ranks' requests into plans for further worlds, and keeps track of what those take. Safe for any thread. */
final class Spawner {
    private static final int MAX_SHOWN_CHARS = 80;

    private final Map<String, String> variables;
    private final LocalSite here;
    private final SpawnPlacer placer;
    private final Map<LaunchSite, Integer> ranksAt = new HashMap<>();

    Spawner(WorldPlan first, LocalSite here, SpawnPlacer placer) {
        this.placer = placer;
        this.variables = first.parts().getFirst().variables();
        this.here = here;
        ranksAt.putAll(first.placement().ranksAt());
    }

    /** {@code site} is the host of the rank that asks. Throws a {@link ProgramException} or a {@link ParamException} if the request cannot be met. */
    synchronized WorldPlan plan(SpawnRequest request, LaunchSite site) {
        Placement placement = placer.place(request.apps(), site, ranksAt);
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
        placement.ranksAt().forEach((at, ranks) -> ranksAt.merge(at, ranks, Integer::sum));
        here.adopt(identity.id());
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
        ProgramParams.check(Params.load(added, options.properties()), program, folder);
        added.put(SpawnRequest.PARENT_PORT, request.parentPort());
        added.put(SpawnRequest.APP_NUMBER, Integer.toString(index));
        WorldPlan.describe(app.words(), added);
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

    /** All of a world's ranks have exited. */
    synchronized void ended(WorldPlan plan) {
        plan.placement().ranksAt().forEach((site, ranks) -> ranksAt.merge(site, -ranks, Integer::sum));
    }
}
