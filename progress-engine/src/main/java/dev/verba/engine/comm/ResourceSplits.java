package dev.verba.engine.comm;

import dev.verba.engine.bootstrap.HardwareLevel;
import dev.verba.engine.group.ProcessGroup;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Splits a communicator by what its ranks share. Each way begins with one split of the parent, which a rank may sit out. */
public final class ResourceSplits {
    private ResourceSplits() {}

    public static @Nullable Communicator sitOut(Communicator parent) {
        return Subsets.split(parent, Subsets.UNDEFINED, 0);
    }

    /** This rank is in the set, and those of any two ranks are the same or share no process. */
    public static @Nullable Communicator bySet(Communicator parent, ProcessGroup set, int key) {
        return Subsets.split(
                parent, parent.group().rankOf(parent.group().intersection(set).peer(0)), key);
    }

    public static @Nullable Communicator byHost(Communicator parent, int key) {
        return bySet(parent, host(parent), key);
    }

    private static ProcessGroup host(Communicator parent) {
        return ProcessGroup.of(parent.services.bootstrap().hostRanks());
    }

    /** {@return the ranks that are confined to this one's instance of the level, or null if it may run on several} */
    public static @Nullable Communicator byLevel(Communicator parent, HardwareLevel level, int key) {
        Communicator host = byHost(parent, key);
        return host == null ? null : within(host, level.ownInstance());
    }

    /** Splits at the highest level that parts the ranks, and names that to those who get a communicator. */
    public static @Nullable Communicator byHighestLevel(Communicator parent, int key, Consumer<HardwareLevel> chosen) {
        Communicator host = byHost(parent, key);
        if (host == null || host.size() < parent.size()) {
            chosen.accept(HardwareLevel.MACHINE);
            return host;
        }
        List<HardwareLevel> levels = List.of(HardwareLevel.values());
        long[] own = levels.stream().mapToLong(HardwareLevel::ownInstance).toArray();
        long[] all = host.channel().exchange(own);
        for (HardwareLevel level : levels) {
            int column = level.ordinal();
            if (IntStream.range(0, host.size()).anyMatch(rank -> all[rank * own.length + column] != own[column])) {
                if (own[column] != HardwareLevel.SEVERAL) {
                    chosen.accept(level);
                }
                return within(host, (int) own[column]);
            }
        }
        host.free();
        return null;
    }

    private static @Nullable Communicator within(Communicator host, int instance) {
        Communicator part = Subsets.split(host, instance == HardwareLevel.SEVERAL ? Subsets.UNDEFINED : instance, 0);
        host.free();
        return part;
    }
}
