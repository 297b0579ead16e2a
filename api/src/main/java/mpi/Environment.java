package mpi;

import dev.verba.engine.bootstrap.HostName;
import java.io.IOException;
import java.util.Objects;

/** Facts about the library and its host. */
final class Environment {
    private Environment() {}

    static String libraryVersion() {
        return "Verba MPI "
                + Objects.requireNonNullElse(MPI.class.getPackage().getImplementationVersion(), "(unpackaged)");
    }

    static String hostName() {
        try {
            return HostName.read();
        } catch (IOException e) {
            throw LocalRank.current().raise(new Mistake(MPI.ERR_OTHER, "This host's name is unknown: " + e, e));
        }
    }
}
