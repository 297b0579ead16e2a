package dev.verba.datatype.memory;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * Copies with the C library's {@code memmove}. The JVM's loops first fetch each line that they overwrite, which is slow if
 * another core has read it. The processor's own string copy, which the C library knows when to use, does not.
 */
public final class LongCopy {
    /** From here on the C library uses the string copy. */
    public static final int MIN_BYTES = 2560;

    /** No collection can start during a call. */
    private static final int MAX_BYTES_A_CALL = 1 << 20;

    @SuppressWarnings("restricted")
    private static final MethodHandle MEMMOVE = Linker.nativeLinker()
            .downcallHandle(
                    Linker.nativeLinker().defaultLookup().findOrThrow("memmove"),
                    FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, JAVA_LONG),
                    Linker.Option.critical(true));

    private LongCopy() {}

    /** Copies memory that is on the heap or cannot be freed. If the two overlap, the target must come first. */
    public static void copy(MemorySegment from, long fromOffset, MemorySegment to, long toOffset, long bytes) {
        try {
            for (long done = 0; done < bytes; done += MAX_BYTES_A_CALL) {
                long part = Math.min(bytes - done, MAX_BYTES_A_CALL);
                MEMMOVE.invokeExact(to.asSlice(toOffset + done, part), from.asSlice(fromOffset + done, part), part);
            }
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable checked) {
            throw new LinkageError("a downcall threw a checked exception", checked);
        }
    }
}
