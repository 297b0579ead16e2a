package dev.verba.engine.bootstrap;

import dev.verba.engine.os.Uninterruptibly;
import java.io.IOException;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Optional;
import java.util.stream.Stream;

/** What the processors of a host may share, from the most to the least, by the names that programs know from hwloc. */
public enum HardwareLevel {
    MACHINE("Machine"),
    PACKAGE("Package"),
    NUMA_NODE("NUMANode"),
    L3_CACHE("L3Cache"),
    L2_CACHE("L2Cache"),
    L1_CACHE("L1Cache"),
    CORE("Core"),
    PROCESSING_UNIT("PU");

    /** In place of an instance, for a process that is not known to be confined to one. */
    public static final int SEVERAL = -1;

    private static final String PROVIDER = "hwloc://";

    public final String uri;

    HardwareLevel(String name) {
        this.uri = PROVIDER + name;
    }

    /** {@return the level of that name, in any letter case and with or without its provider} */
    public static Optional<HardwareLevel> named(String name) {
        return Stream.of(values())
                .filter(level -> level.uri.equalsIgnoreCase(name) || level.uri.equalsIgnoreCase(PROVIDER + name))
                .findFirst();
    }

    /** {@return the first processor of the one instance that this process runs on, or {@link #SEVERAL}} */
    public int ownInstance() {
        return this == MACHINE ? 0 : Uninterruptibly.call(() -> instanceIn(new Processors(Path.of("/"))));
    }

    int instanceIn(Processors processors) {
        try {
            BitSet allowed = processors.allowed();
            BitSet host = new BitSet();
            host.set(0, allowed.length());
            BitSet instance = processors.sharing(this, allowed.nextSetBit(0), host);
            allowed.andNot(instance);
            return allowed.isEmpty() ? instance.nextSetBit(0) : SEVERAL;
        } catch (IOException _) {
            return SEVERAL;
        }
    }
}
