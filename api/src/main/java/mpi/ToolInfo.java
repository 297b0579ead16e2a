package mpi;

import dev.verba.api.hook.MpiCall;
import dev.verba.engine.Engine;
import dev.verba.engine.diagnostics.EventKind;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.params.Param;
import dev.verba.engine.params.ParamCatalog;
import dev.verba.engine.params.ParamException;
import dev.verba.engine.params.Params;
import dev.verba.engine.params.Setting;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tool information interface, MPI_T: the calling rank's parameters, counters, links and events. It is for programs and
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

    /**
     * The names that belong to one part of the library. Each name is in one category.
     *
     * @param name such as {@code collectives}
     * @param help what it is about
     * @param parameters for {@link #parameter}
     * @param counters those that {@link #counters} has so far
     * @param events for {@link #subscribe}
     */
    public record Category(
            String name, String help, List<String> parameters, List<String> counters, List<String> events) {}

    /**
     * Something that happens inside the library, and can be {@linkplain #subscribe listened to}.
     *
     * @param name such as {@code unexpected_message}
     * @param help when it happens
     * @param fields the names of what an event tells
     */
    public record EventType(String name, String help, List<String> fields) {}

    /**
     * One happening. The library's own messages and collectives have events too.
     *
     * @param name its type's
     * @param time what {@link MPI#wtime} said then
     * @param fields a string or a number for each of its type's fields. A peer is a rank in {@link MPI#COMM_WORLD} or, from
     *     that one's size on, of another job.
     */
    public record Event(String name, double time, Map<String, Object> fields) {}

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
        return read(params(), declared(name));
    }

    private static Param<?> declared(@Nullable String name) {
        Param<?> param = name == null ? null : ParamCatalog.declared().get(name.toLowerCase(Locale.ROOT));
        if (param == null) {
            throw refusal("There is no parameter \"" + name + "\". ToolInfo.parameters() lists them.");
        }
        return param;
    }

    private static RuntimeException refusal(String text) {
        return LocalRank.raiseAtAnyTime(new Mistake(MPI.ERR_ARG, text));
    }

    /**
     * {@return whether {@link #setParameter} takes that parameter while the rank runs} Those are the collectives' algorithms
     * and segment size, and {@code mpi_async_progress}. The rest are read once, at launch or in Init.
     */
    public static boolean isWritable(String name) throws MPIException {
        return Engine.isWritable(declared(name));
    }

    /**
     * Changes a {@linkplain #isWritable writable} parameter of this rank, between Init and Finalize. One of the collectives
     * must change on all ranks between the same two calls; requests that exist keep the old value.
     *
     * @param value as it would be written after {@code --mca}
     */
    @MpiCall("MPI_T_cvar_write")
    public static void setParameter(String name, String value) throws MPIException {
        Param<?> param = declared(name);
        if (!Engine.isWritable(param) || RankSlot.current().rank() == null) {
            throw refusal(
                    "The parameter " + param.name() + " cannot be changed now. Give it to mpiexec with --mca, or set"
                            + " the system property mca." + param.name() + " before Init.");
        }
        LocalRank rank = LocalRank.current();
        rank.runLocked(() -> {
            try {
                rank.engine.set(param, Mistake.requireGiven(value, MPI.ERR_ARG, "value"));
            } catch (ParamException e) {
                throw new Mistake(MPI.ERR_ARG, String.valueOf(e.getMessage()));
            }
        });
    }

    /** {@return the categories} They list counters only between Init and Finalize. */
    @MpiCall("MPI_T_category_get_info")
    public static List<Category> categories() throws MPIException {
        LocalRank rank = RankSlot.current().rank();
        Set<String> parameters = ParamCatalog.declared().keySet();
        Set<String> counters =
                rank == null || rank.isFinalized() ? Set.of() : countersOf(rank).keySet();
        return Stream.of(ToolCategory.values())
                .map(category -> new Category(
                        category.label(),
                        category.help,
                        parameters.stream().filter(category::has).toList(),
                        counters.stream().filter(category::has).toList(),
                        Stream.of(EventKind.values())
                                .map(ToolInfo::nameOf)
                                .filter(category::has)
                                .toList()))
                .toList();
    }

    /** {@return the types of event, in the order of their names} */
    @MpiCall("MPI_T_event_get_info")
    public static List<EventType> eventTypes() throws MPIException {
        return Stream.of(EventKind.values())
                .map(kind -> new EventType(nameOf(kind), kind.help, kind.fields))
                .toList();
    }

    static String nameOf(EventKind kind) {
        return kind.name().toLowerCase(Locale.ROOT);
    }

    /**
     * Has the listener told of this rank's events of one type, from now on. Returns the subscription, to be closed.
     *
     * @param name that of one of the {@link #eventTypes}, in any letter case
     */
    @MpiCall("MPI_T_event_register_callback")
    public static EventSubscription subscribe(String name, Consumer<Event> listener) throws MPIException {
        EventKind kind = Stream.of(EventKind.values())
                .filter(known -> known.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> refusal("There is no event \"" + name + "\". ToolInfo.eventTypes() lists them."));
        return LocalCalls.withRank(
                rank -> new EventSubscription(rank, kind, Mistake.requireGiven(listener, MPI.ERR_ARG, "listener")));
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
        return countersOf(LocalRank.current());
    }

    private static Map<String, Long> countersOf(LocalRank rank) {
        return rank.self.locked(self -> {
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
