package dev.verba.launcher.hosts;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A part of a host that ranks are counted by or bound to. */
public enum Unit {
    NODE,
    SOCKET,
    NUMA,
    CORE,
    HWTHREAD;

    /** {@return the unit that Open MPI or MPICH calls so, or null} */
    public static @Nullable Unit named(String name) {
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "node", "board" -> NODE;
            case "socket", "package", "l3cache" -> SOCKET;
            case "numa" -> NUMA;
            case "core", "l1cache", "l2cache" -> CORE;
            case "hwthread" -> HWTHREAD;
            default -> null;
        };
    }
}
