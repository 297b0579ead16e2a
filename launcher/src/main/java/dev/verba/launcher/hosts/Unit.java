package dev.verba.launcher.hosts;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A part of a host that ranks are counted by or bound to. */
public enum Unit {
    NODE,
    SOCKET,
    NUMA,
    L3CACHE,
    L2CACHE,
    CORE,
    /** A processor, in the order of the cores. */
    HWTHREAD,
    /** A processor, in the order of the system's numbers. */
    PROCESSOR;

    /** {@return the unit that Open MPI or MPICH calls so, or null} */
    public static @Nullable Unit named(String name) {
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "node", "board", "machine" -> NODE;
            case "socket", "package" -> SOCKET;
            case "numa" -> NUMA;
            case "l3cache", "l3dcache", "l3ucache", "l3" -> L3CACHE;
            case "l2cache", "l2dcache", "l2ucache", "l2" -> L2CACHE;
            case "core", "l1cache", "l1dcache", "l1icache", "l1ucache", "l1" -> CORE;
            case "hwthread", "hwt" -> HWTHREAD;
            default -> null;
        };
    }
}
