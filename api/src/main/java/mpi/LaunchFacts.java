package mpi;

import dev.verba.engine.bootstrap.mpiexec.RankMain;
import dev.verba.engine.error.InitialHandler;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.memory.MemoryKinds;
import dev.verba.engine.params.Param;
import dev.verba.engine.params.ParamException;
import dev.verba.engine.params.Params;
import java.util.Arrays;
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
            Params params = rank.engine.params();
            facts.put(InitialHandler.PARAM.name(), params.get(InitialHandler.PARAM).standardName);
            facts.put(MemoryKinds.KEY, params.get(MemoryKinds.PARAM));
        }
        return facts;
    }

    /** {@return the parameters of a job that is spawned with those hints} Of several commands, the first to give one counts. */
    static Params forChildren(LocalRank parent, Info @Nullable [] hints) {
        Params params = parent.engine.params();
        for (Info info : hints == null ? List.<Info>of() : Arrays.asList(hints).reversed()) {
            for (Param<?> param : List.of(InitialHandler.PARAM, MemoryKinds.PARAM)) {
                String text = Info.valueIn(info, param.name());
                try {
                    params = text == null ? params : params.with(param, text);
                } catch (ParamException e) {
                    throw new Mistake(MPI.ERR_INFO_VALUE, String.valueOf(e.getMessage()));
                }
            }
        }
        return params;
    }
}
