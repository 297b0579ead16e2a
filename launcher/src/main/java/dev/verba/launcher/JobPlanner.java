package dev.verba.launcher;

import dev.verba.engine.bootstrap.JobFiles;
import dev.verba.engine.bootstrap.JobIdentity;
import dev.verba.engine.bootstrap.LaunchVariables;
import dev.verba.engine.bootstrap.SpawnRequest;
import dev.verba.engine.params.Params;
import dev.verba.launcher.hosts.Allocation;
import dev.verba.launcher.hosts.ThisHost;
import dev.verba.launcher.job.JobPlan;
import dev.verba.launcher.job.Placement;
import dev.verba.launcher.job.Sites;
import dev.verba.launcher.job.WorldPlan;
import dev.verba.launcher.options.App;
import dev.verba.launcher.options.MpiexecOptions;
import dev.verba.launcher.program.Program;
import dev.verba.launcher.program.ProgramParams;
import dev.verba.launcher.program.ProgramResolver;
import dev.verba.launcher.site.RankCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes a job's plan from the command line. The logins to other hosts run while the programs are compiled. */
final class JobPlanner {
    private final MpiexecOptions options;
    private final List<App> apps;
    private final ThisHost thisHost = ThisHost.of(System.getenv());
    private final JobIdentity identity = JobIdentity.random();
    private final Params params;
    private final Sites sites;

    JobPlanner(MpiexecOptions options) throws IOException {
        this.options = options;
        this.apps = options.apps();
        this.params = Params.load(
                environment(apps.getFirst()), apps.getFirst().javaOptions().properties());
        this.sites = new Sites(thisHost, params);
        sites.here().adopt(identity.id());
    }

    Sites sites() {
        return sites;
    }

    JobPlan plan() {
        RankPlacer placer = new RankPlacer(Allocation.of(System.getenv(), params, thisHost), thisHost, sites);
        RankPlacer.FirstWorld world = placer.first(apps);
        sites.logIn();
        List<WorldPlan.Part> parts = new ArrayList<>();
        for (int index = 0; index < apps.size(); index++) {
            parts.add(part(index, world.sizes().get(index)));
        }
        int universe = options.universeSize() > 0 ? options.universeSize() : placer.slots();
        for (WorldPlan.Part part : parts) {
            part.variables().putIfAbsent(LaunchVariables.UNIVERSE_SIZE, Integer.toString(universe));
            if (placer.hasOtherHosts()) {
                part.variables().put(SpawnRequest.KIN_ELSEWHERE, "true");
            }
        }
        Placement placement = world.placement();
        return new JobPlan(
                new WorldPlan(identity, parts, placement, ""),
                sites,
                placer,
                options.output(),
                options.timeoutSeconds(),
                options.inputRank(placement.size()),
                options.debugRank(placement.size()));
    }

    private WorldPlan.Part part(int index, int ranks) {
        App app = apps.get(index);
        Map<String, String> environment = environment(app);
        Map<String, String> variables = new HashMap<>(app.variables());
        Path classes = JobFiles.compiledClasses(identity.id());
        if (apps.size() > 1) {
            classes = classes.resolve(Integer.toString(index));
            variables.put(SpawnRequest.APP_NUMBER, Integer.toString(index));
        }
        Program program = new ProgramResolver(System.getProperty("verba.library"), environment, classes, app.folder())
                .resolve(app.javaOptions(), words(app));
        ProgramParams.check(Params.load(environment, app.javaOptions().properties()), program, app.folder());
        WorldPlan.describe(app.words(), variables);
        return new WorldPlan.Part(program, ranks, app.folder().toAbsolutePath(), variables);
    }

    /** A program's file is looked for where the ranks run, and then here. */
    private static List<String> words(App app) {
        List<String> words = new ArrayList<>(app.words());
        String name = words.getFirst();
        boolean isFile = name.contains("/") || name.endsWith(".java") || name.endsWith(".jar");
        if (isFile && Files.notExists(app.folder().resolve(name)) && Files.exists(Path.of(name))) {
            words.set(0, Path.of(name).toAbsolutePath().toString());
        }
        return words;
    }

    private static Map<String, String> environment(App app) {
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.keySet().removeIf(variable -> !RankCommand.isInherited(variable));
        environment.putAll(app.variables());
        return environment;
    }
}
