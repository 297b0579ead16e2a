package mpi;

import dev.verba.engine.bootstrap.HardwareLevel;
import dev.verba.engine.comm.Communicator;
import dev.verba.engine.comm.ResourceSplits;
import dev.verba.engine.error.Mistake;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the type and the hints of {@link Intracomm#splitType}. */
final class TypeSplits {
    private static final String HARDWARE = "mpi_hw_resource_type";
    private static final String PROCESS_SET = "mpi_pset_name";
    private static final String SHARED_MEMORY = "mpi_shared_memory";

    private TypeSplits() {}

    static @Nullable Communicator split(LocalRank rank, Communicator parent, int type, int key, @Nullable Info info) {
        return switch (type) {
            case MPI.UNDEFINED -> ResourceSplits.sitOut(parent);
            case Comm.TYPE_SHARED -> ResourceSplits.byHost(parent, key);
            case Comm.TYPE_HW_UNGUIDED ->
                ResourceSplits.byHighestLevel(parent, key, level -> Info.answerIn(info, HARDWARE, level.uri));
            case Comm.TYPE_HW_GUIDED -> byHardware(parent, key, info);
            case Comm.TYPE_RESOURCE_GUIDED -> byResource(rank, parent, key, info);
            default ->
                throw new Mistake(
                        MPI.ERR_ARG,
                        "The split type is " + type
                                + ". Use Comm.TYPE_SHARED, another of Comm's TYPE_ constants, or MPI.UNDEFINED.");
        };
    }

    private static @Nullable Communicator byResource(
            LocalRank rank, Communicator parent, int key, @Nullable Info info) {
        String name = Info.valueIn(info, PROCESS_SET);
        if (name == null) {
            return byHardware(parent, key, info);
        }
        if (Info.valueIn(info, HARDWARE) != null) {
            throw new Mistake(MPI.ERR_INFO, "The Info has both " + PROCESS_SET + " and " + HARDWARE + ". Give one.");
        }
        CommState set = Session.psetOf(rank, name.strip());
        return set == null
                ? ResourceSplits.sitOut(parent)
                : ResourceSplits.bySet(parent, set.communicator.group(), key);
    }

    private static @Nullable Communicator byHardware(Communicator parent, int key, @Nullable Info info) {
        Optional<HardwareLevel> level = Optional.ofNullable(Info.valueIn(info, HARDWARE))
                .map(String::strip)
                .flatMap(name ->
                        name.equals(SHARED_MEMORY) ? Optional.of(HardwareLevel.MACHINE) : HardwareLevel.named(name));
        return level.isEmpty() ? ResourceSplits.sitOut(parent) : ResourceSplits.byLevel(parent, level.get(), key);
    }

    /** {@return each name that a split knows, and whether this rank is confined to one instance of its level} */
    static Info levels() {
        Info.Pairs levels = new Info.Pairs();
        levels.put(SHARED_MEMORY, "true");
        for (HardwareLevel level : HardwareLevel.values()) {
            levels.put(level.uri, Boolean.toString(level.ownInstance() != HardwareLevel.SEVERAL));
        }
        return Info.of(levels);
    }
}
