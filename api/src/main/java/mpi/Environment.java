package mpi;

import dev.verba.engine.bootstrap.HostName;
import dev.verba.engine.error.Mistake;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Properties;

/** Facts about the library and its host. */
final class Environment {
    private Environment() {}

    static String libraryVersion() {
        // The manifest would not do: a merged jar has the program's, and the module path ignores it.
        Properties artifact = new Properties();
        try (InputStream file = MPI.class.getResourceAsStream("/META-INF/maven/dev.verba/verba-mpi/pom.properties")) {
            if (file != null) {
                artifact.load(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return "Verba MPI " + artifact.getProperty("version", "(unpackaged)");
    }

    static String hostName() {
        try {
            return HostName.read();
        } catch (IOException e) {
            throw LocalRank.current().raise(new Mistake(MPI.ERR_OTHER, "This host's name is unknown: " + e, e));
        }
    }
}
