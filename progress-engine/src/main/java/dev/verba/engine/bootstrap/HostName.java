package dev.verba.engine.bootstrap;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;

/** What this host calls itself. */
public final class HostName {
    private static final Path KERNEL_HOST_NAME = Path.of("/proc/sys/kernel/hostname");

    private HostName() {}

    public static String read() throws IOException {
        // Java's own way asks the name service, which on a cluster node can be slow or fail.
        return Files.isReadable(KERNEL_HOST_NAME)
                ? Files.readAllLines(KERNEL_HOST_NAME).getFirst()
                : InetAddress.getLocalHost().getHostName();
    }
}
