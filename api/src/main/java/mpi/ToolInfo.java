package mpi;

import dev.verba.api.hook.MpiCall;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.params.Param;
import dev.verba.engine.params.ParamCatalog;
import dev.verba.engine.params.Params;
import dev.verba.engine.params.Setting;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The tool information interface, MPI_T: the calling rank's parameters, counters and links. It is for programs and
 * {@linkplain mpi.tool tools} alike, and any thread may use it. Parameters can also be read before Init and after Finalize.
 */
public final class ToolInfo {
    private ToolInfo() {}

    /**
     * A parameter and its value in force.
     *
     * @param name such as {@code btl}
     * @param value as text; a number is in plain digits, and a flag is {@code true} or {@code false}
     * @param origin where the value comes from, such as {@code the default}
     * @param allowed the values that it takes, in words
     * @param help what it does
     */
    public record Parameter(String name, String value, String origin, String allowed, String help) {}

    /**
     * A link from this rank to one of its job, perhaps itself.
     *
     * @param rank the other end, in {@link MPI#COMM_WORLD}
     * @param transport {@code self}, {@code shm}, {@code rdma} or {@code tcp}
     * @param sentMessages those of the program, and those by which the library does collectives and other work
     * @param sentBytes their payload
     */
    public record Link(int rank, String transport, long sentMessages, long sentBytes) {}

    /** {@return every parameter, in the order of their names} */
    @MpiCall("MPI_T_cvar_get_info")
    public static List<Parameter> parameters() throws MPIException {
        Params params = params();
        return ParamCatalog.declared().values().stream()
                .map(param -> read(params, param))
                .toList();
    }

    /**
     * {@return one parameter}
     *
     * @param name that of one of the {@link #parameters}, in any letter case
     */
    @MpiCall("MPI_T_cvar_read")
    public static Parameter parameter(String name) throws MPIException {
        Param<?> param = name == null ? null : ParamCatalog.declared().get(name.toLowerCase(Locale.ROOT));
        if (param == null) {
            throw LocalRank.raiseAtAnyTime(new Mistake(
                    MPI.ERR_ARG, "There is no parameter \"" + name + "\". ToolInfo.parameters() lists them."));
        }
        return read(params(), param);
    }

    private static Params params() {
        LocalRank rank = RankSlot.current().rank();
        return rank == null ? Params.load() : rank.engine.params();
    }

    private static Parameter read(Params params, Param<?> param) {
        Setting setting = params.setting(param);
        Object parsed = params.get(param);
        String value = parsed instanceof Number || parsed instanceof Boolean ? parsed.toString() : setting.text();
        return new Parameter(param.name(), value, setting.origin(), param.allowed(), param.help());
    }

    /** {@return the counters as they are now, in the order of their names} One appears once the part that it counts has been used. */
    @MpiCall("MPI_T_pvar_read")
    public static Map<String, Long> counters() throws MPIException {
        return LocalRank.current().self.locked(self -> {
            Map<String, Long> counters = self.rank.engine.diagnostics().counters();
            counters.put("pending_transfers", (long) self.rank.messenger.pendingTransfers());
            return Collections.unmodifiableMap(counters);
        });
    }

    /** {@return the links that this rank has opened for sending, in rank order} Unlike {@link Comm#getTransport}, it opens none. */
    @MpiCall("MPI_T_pvar_read")
    public static List<Link> links() throws MPIException {
        return LocalRank.current()
                .world
                .locked(world -> world.rank.messenger.traffic().stream()
                        .filter(link -> link.peer() < world.size)
                        .map(link -> new Link(link.peer(), link.transport(), link.messages(), link.bytes()))
                        .toList());
    }
}
