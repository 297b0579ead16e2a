package dev.verba.tests.support;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;

/** The JVMs of a job that plain {@code java} starts, with variables as Kubernetes sets them. They meet on loopback. */
public final class Pods {
    private static final String LIBRARY = Checkout.library();

    private final int size;
    private final Path classes;
    private final int port;

    public Pods(int size, Path classes) throws IOException {
        this.size = size;
        this.classes = classes;
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            this.port = socket.getLocalPort();
        }
    }

    /** {@return plain java with the library, and none of the variables} */
    public static Command java(Path classes, String main) {
        return Command.of(Command.JAVA, "--enable-native-access=ALL-UNNAMED", "-XX:TieredStopAtLevel=1")
                .arguments("-XX:+UseSerialGC", "-cp", LIBRARY + ":" + classes, main);
    }

    public Command command(int rank, String main) {
        return java(classes, main)
                .variable(rank == 0 ? "RANK" : "JOB_COMPLETION_INDEX", rank)
                .variable("WORLD_SIZE", size)
                .variable("MASTER_ADDR", "localhost")
                .variable("MASTER_PORT", port)
                .variable("VERBA_SECRET", "of the test");
    }
}
