package dev.verba.engine.bootstrap;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** What this host calls itself. */
public final class HostName {
    private static final Path KERNEL_HOST_NAME = Path.of("/proc/sys/kernel/hostname");

    private HostName() {}

    public static String read() throws IOException {
        // Java's own way asks the name service, which on a cluster node or a laptop can be slow or fail.
        if (Files.isReadable(KERNEL_HOST_NAME)) {
            return Files.readAllLines(KERNEL_HOST_NAME).getFirst();
        }
        try (InputStream name = new ProcessBuilder("uname", "-n").start().getInputStream()) {
            return new String(name.readAllBytes(), StandardCharsets.UTF_8).strip();
        }
    }
}
