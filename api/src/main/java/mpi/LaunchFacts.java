package mpi;

import dev.verba.engine.bootstrap.mpiexec.RankMain;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What {@link MPI#INFO_ENV} holds. */
final class LaunchFacts {
    static final List<String> THREAD_LEVELS =
            List.of("MPI_THREAD_SINGLE", "MPI_THREAD_FUNNELED", "MPI_THREAD_SERIALIZED", "MPI_THREAD_MULTIPLE");

    private LaunchFacts() {}

    /** The rank is null before Init. */
    static Info.Pairs of(@Nullable LocalRank rank) {
        Info.Pairs facts = new Info.Pairs();
        String line = System.getProperty("sun.java.command", "java").replace(RankMain.class.getName() + " ", "");
        String[] commandAndArguments = line.split(" ", 2);
        facts.put("command", commandAndArguments[0]);
        if (commandAndArguments.length > 1) {
            facts.put("argv", commandAndArguments[1]);
        }
        facts.put("host", Environment.hostName());
        facts.put("arch", System.getProperty("os.arch"));
        facts.put("wdir", System.getProperty("user.dir"));
        if (rank != null) {
            facts.put("maxprocs", Integer.toString(rank.world.size));
            facts.put("soft", Integer.toString(rank.world.size));
            facts.put("thread_level", THREAD_LEVELS.get(rank.threadLevel));
        }
        return facts;
    }
}
