package dev.verba.engine.memory;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Makes a pool's memory usable by a device. */
public interface Registrar {
    /** For memory that only the processor touches. */
    Registrar NONE = _ -> Registration.NONE;

    /** {@return the chunk's registration, or null if the device or the locked-memory limit refuses it} */
    @Nullable
    Registration register(MemorySegment chunk);
}
