package dev.verba.launcher.site;

import dev.verba.engine.bootstrap.HostProcessors;
import dev.verba.engine.bootstrap.SpawnRequest;
import dev.verba.engine.bootstrap.mpiexec.Ticket;
import dev.verba.engine.bootstrap.mpiexec.UserSignals;
import dev.verba.engine.params.Params;
import dev.verba.launcher.program.Executable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/** Makes the command and the environment of a rank, on the host where it runs. */
public final class RankCommand {
    private RankCommand() {}

    /** {@return whether ranks get this variable of the launcher's} They do not if it is meant for an outer job. */
    public static boolean isInherited(String variable) {
        return !variable.startsWith(Params.COMMAND_LINE_PREFIX)
                && !variable.startsWith("PMI_")
                && !variable.startsWith("PMIX_")
                && !variable.startsWith("OMPI_COMM_WORLD_")
                && !variable.equals(HostProcessors.VARIABLE)
                && !variable.equals(SpawnRequest.KIN_ELSEWHERE)
                && !variable.equals(SpawnRequest.PARENT_PORT)
                && !variable.equals(SpawnRequest.APP_NUMBER);
    }

    /** {@code bound} is empty for a rank that may use every processor. */
    static ProcessBuilder of(Launch launch, Ticket ticket, BitSet bound) throws IOException {
        if (!Files.isDirectory(launch.folder())) {
            throw new IOException("there is no folder " + launch.folder()
                    + " there. Make it, or choose one that every host has with --wdir.");
        }
        List<String> words = new ArrayList<>();
        if (!bound.isEmpty()) {
            Path taskset = Executable.find("taskset", "/usr/bin:/bin");
            if (taskset == null) {
                throw new IOException("binding needs taskset, from util-linux. Install it, or use --bind-to none.");
            }
            words.addAll(List.of(taskset.toString(), "-c", list(bound)));
        }
        int processors = Runtime.getRuntime().availableProcessors();
        int usable = bound.isEmpty() ? processors : Math.min(processors, bound.cardinality() * launch.ranksOnHost());
        words.addAll(launch.program().command(launch.ranksOnHost(), usable));
        ProcessBuilder builder =
                new ProcessBuilder(words).directory(launch.folder().toFile());
        Map<String, String> environment = builder.environment();
        environment.keySet().removeIf(variable -> !isInherited(variable));
        if (!launch.folder().equals(Path.of("").toAbsolutePath())) {
            environment.put("PWD", launch.folder().toString());
        }
        environment.putAll(launch.variables());
        environment.putAll(launch.program().environment());
        environment.putAll(ticket.environment());
        UserSignals.freeForPrograms(environment);
        environment.put(HostProcessors.VARIABLE, Integer.toString(processors));
        // Wrapper scripts pick a card or a folder by these: MPICH's names, then Open MPI's.
        String localSize = Integer.toString(launch.ranksOnHost() - launch.othersOnHost());
        environment.put("MPI_LOCALRANKID", Integer.toString(launch.indexOnHost()));
        environment.put("MPI_LOCALNRANKS", localSize);
        environment.put("OMPI_COMM_WORLD_RANK", Integer.toString(ticket.rank()));
        environment.put("OMPI_COMM_WORLD_SIZE", Integer.toString(ticket.size()));
        environment.put("OMPI_COMM_WORLD_LOCAL_RANK", Integer.toString(launch.indexOnHost()));
        environment.put("OMPI_COMM_WORLD_LOCAL_SIZE", localSize);
        environment.put("OMPI_WORLD_SIZE", Integer.toString(ticket.size()));
        environment.put("OMPI_WORLD_LOCAL_SIZE", localSize);
        environment.put("OMPI_COMM_WORLD_NODE_RANK", Integer.toString(launch.othersOnHost() + launch.indexOnHost()));
        return OwnGroup.besideOtherRanks(builder);
    }

    static BitSet processors(Launch launch, CpuTopology topology) throws IOException {
        return launch.binding()
                .processors(topology, launch.othersOnHost() + launch.indexOnHost(), launch.ranksOnHost());
    }

    static String list(BitSet processors) {
        return String.join(",", processors.stream().mapToObj(Integer::toString).toList());
    }
}
