package mpi;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** Facts about the library and its host. */
final class Environment {
    private static final Path KERNEL_HOST_NAME = Path.of("/proc/sys/kernel/hostname");

    private Environment() {}

    static String libraryVersion() {
        return "Verba MPI "
                + Objects.requireNonNullElse(MPI.class.getPackage().getImplementationVersion(), "(unpackaged)");
    }

    static String hostName() {
        try {
            // Java's own way asks the name service, which on a cluster node can be slow or fail.
            return Files.isReadable(KERNEL_HOST_NAME)
                    ? Files.readAllLines(KERNEL_HOST_NAME).getFirst()
                    : InetAddress.getLocalHost().getHostName();
        } catch (IOException e) {
            throw LocalRank.current().raise(new Mistake(MPI.ERR_OTHER, "This host's name is unknown: " + e, e));
        }
    }
}
