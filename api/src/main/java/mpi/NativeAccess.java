package mpi;

import java.lang.foreign.MemorySegment;
import java.util.stream.Collectors;

/** The JDK's permission to reach memory and the C library, without which no rank can start. */
final class NativeAccess {
    private NativeAccess() {}

    /** Throws, with the flag to add, if the JVM refuses. Asking first keeps the library's classes from failing to load. */
    @SuppressWarnings("restricted")
    static void require() {
        Module own = NativeAccess.class.getModule();
        try {
            if (!own.isNativeAccessEnabled()) {
                var _ = MemorySegment.NULL.reinterpret(0);
            }
        } catch (IllegalCallerException e) {
            throw new MPIException(
                    MPI.ERR_OTHER,
                    MPI.ERR_OTHER,
                    "MPI.Init: this JVM denies native access, which the library needs. Start java with"
                            + " --enable-native-access=" + (own.isNamed() ? modules(own) : "ALL-UNNAMED"),
                    e);
        }
    }

    private static String modules(Module own) {
        return own.getLayer().modules().stream()
                .map(Module::getName)
                .filter(name -> name.startsWith("dev.verba."))
                .sorted()
                .collect(Collectors.joining(",", "", ",ALL-UNNAMED"));
    }
}
