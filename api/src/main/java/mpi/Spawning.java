package mpi;

import dev.verba.engine.OtherJobs;
import dev.verba.engine.bootstrap.BootstrapException;
import dev.verba.engine.bootstrap.SpawnRequest;
import dev.verba.engine.bootstrap.mpiexec.Spawns;
import dev.verba.engine.transport.tie.Port;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Has the launcher start a job, and accepts it at a port that is open for just that. */
final class Spawning {
    private Spawning() {}

    /** Only the root's commands, arguments, counts and hints matter. The lock is held. */
    static Intercomm spawn(
            CommState comm,
            String[] commands,
            String @Nullable [][] argv,
            int[] maxprocs,
            Info @Nullable [] info,
            int root,
            int @Nullable [] errcodes) {
        comm.checkRoot(root);
        int[] codes = errcodes == null ? new int[0] : errcodes;
        try {
            Intercomm children =
                    Bridging.connect(comm, root, () -> start(comm.rank, apps(commands, argv, maxprocs, info)));
            Arrays.fill(codes, 0, Math.min(codes.length, children.state().peerCount), MPI.SUCCESS);
            return children;
        } catch (Mistake e) {
            Arrays.fill(codes, e.errorClass);
            throw e;
        }
    }

    private static List<SpawnRequest.App> apps(
            String[] commands, String @Nullable [][] argv, int[] maxprocs, Info @Nullable [] info) {
        int count = Mistake.requireGiven(commands, MPI.ERR_ARG, "commands").length;
        if (count == 0
                || Mistake.requireGiven(maxprocs, MPI.ERR_ARG, "maxprocs").length < count
                || (argv != null && argv.length < count)
                || (info != null && info.length < count)) {
            throw new Mistake(
                    MPI.ERR_ARG,
                    "There are " + count + " commands. Give at least one, and for each an entry in maxprocs,"
                            + " and in argv and info unless those are null.");
        }
        List<SpawnRequest.App> apps = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            if (maxprocs[i] < 1) {
                throw new Mistake(MPI.ERR_ARG, "The number of processes is " + maxprocs[i] + ". Use 1 or more.");
            }
            List<String> words = new ArrayList<>(List.of(Mistake.requireGiven(commands[i], MPI.ERR_ARG, "command")));
            // As in C, a null ends the arguments.
            if (argv != null && argv[i] != null) {
                Arrays.stream(argv[i]).takeWhile(Objects::nonNull).forEach(words::add);
            }
            String folder = Info.valueIn(info == null ? null : info[i], "wdir");
            apps.add(new SpawnRequest.App(words, maxprocs[i], absolute(folder == null ? "" : folder)));
        }
        return apps;
    }

    private static Bridging.Leaders start(LocalRank rank, List<SpawnRequest.App> apps) {
        OtherJobs jobs = rank.engine.otherJobs();
        String classPath = Arrays.stream(System.getProperty("java.class.path").split(java.io.File.pathSeparator, -1))
                .map(Spawning::absolute)
                .collect(Collectors.joining(java.io.File.pathSeparator));
        try {
            Port port = jobs.openPort();
            try {
                SpawnRequest request = new SpawnRequest(
                        port.name(), classPath, rank.engine.params().given(), apps);
                jobs.errands().run(() -> {
                    Spawns.request(request);
                    return request;
                });
                return Ports.awaitCaller(jobs, port);
            } finally {
                jobs.closePort(port);
            }
        } catch (BootstrapException e) {
            throw new Mistake(MPI.ERR_SPAWN, String.valueOf(e.getMessage()));
        } catch (IOException e) {
            throw new Mistake(MPI.ERR_SPAWN, "No port can be opened for the new job: " + e.getMessage() + ".", e);
        }
    }

    private static String absolute(String path) {
        return new java.io.File(path).getAbsolutePath();
    }

    /** {@return the communicator to the ranks that spawned this job} Every rank calls it as it joins. */
    static Intercomm meetParents(LocalRank rank, String port) {
        Intercomm parents = rank.world.locked(world -> Ports.connect(world, port, 0));
        parents.state().name = "MPI_COMM_PARENT";
        return parents;
    }
}
