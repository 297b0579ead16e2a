package dev.verba.engine.joined;

import dev.verba.engine.bootstrap.HostName;
import dev.verba.engine.bootstrap.JobFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * What ranks that count as being on one host have in common: a kernel, loopback, the folder for shared memory and a user.
 * A name alone says too little, since containers on different machines can have the same.
 */
final class HostIdentity {
    private static final Path BOOT = Path.of("/proc/sys/kernel/random/boot_id");
    private static final Path NETWORK = Path.of("/proc/self/ns/net");

    private HostIdentity() {}

    static String read() throws IOException {
        String linux = Files.isReadable(BOOT) ? Files.readAllLines(BOOT) + " " + Files.readSymbolicLink(NETWORK) : "";
        Object folder = Files.readAttributes(JobFiles.folder(), "fileKey").get("fileKey");
        return String.join(" ", HostName.read(), linux, String.valueOf(folder), System.getProperty("user.name"));
    }
}
