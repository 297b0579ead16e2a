package dev.verba.launcher.job;

import dev.verba.engine.bootstrap.JobFiles;
import dev.verba.engine.bootstrap.JobIdentity;
import dev.verba.engine.bootstrap.SpawnRequest;
import dev.verba.engine.params.Params;
import dev.verba.launcher.hosts.Host;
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
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Turns ranks' requests into plans for further worlds, and keeps track of what those take. Safe for any thread. */
final class Spawner {
    private static final int MAX_SHOWN_CHARS = 80;

    private final Map<String, String> variables;
    private final LocalSite here;
    private final Map<LaunchSite, Integer> ranksAt = new HashMap<>();

    Spawner(WorldPlan first, LocalSite here) {
        this.variables = first.parts().getFirst().variables();
        this.here = here;
        ranksAt.putAll(first.placement().ranksAt());
    }

    /** Puts the new ranks on the host of the rank that asks. Throws a {@link ProgramException} or a {@link ParamException} if the request cannot be met. */
    synchronized WorldPlan plan(SpawnRequest request, LaunchSite site) {
        int runningRanks = ranksAt.getOrDefault(site, 0);
        long ranks = request.apps().stream().mapToLong(SpawnRequest.App::ranks).sum();
        if (runningRanks + ranks > Host.MAX_RANKS) {
            throw new ProgramException(ranks + " more ranks beside the " + runningRanks + " that run would exceed the"
                    + " limit of " + Host.MAX_RANKS + " on a host. Spawn fewer.");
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
        Placement placement = new Placement(Collections.nCopies((int) ranks, site), runningRanks);
        ranksAt.put(site, runningRanks + (int) ranks);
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
        if (ranksAt.size() > 1) {
            added.put(SpawnRequest.KIN_ELSEWHERE, "true");
        }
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

    /** All of a world's ranks have exited. */
    synchronized void ended(WorldPlan plan) {
        plan.placement().ranksAt().forEach((site, ranks) -> ranksAt.merge(site, -ranks, Integer::sum));
    }
}
