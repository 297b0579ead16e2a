package dev.verba.engine.bootstrap;

import java.nio.file.Files;
import java.nio.file.Path;

/** Names the files that a job's ranks share, so that whoever outlives a killed rank can remove them. */
public final class JobFiles {
    private static final Path MEMORY_FOLDER = Path.of("/dev/shm");

    private JobFiles() {}

    /** {@return the folder for shared files: memory-backed where the system has one} */
    public static Path folder() {
        return Files.isDirectory(MEMORY_FOLDER) ? MEMORY_FOLDER : Path.of(System.getProperty("java.io.tmpdir"));
    }

    /** {@return where this rank keeps the memory that it shares with its host} */
    public static Path sharedMemory(String jobId, int rank) {
        return folder().resolve("verba-" + jobId + "-" + rank);
    }
}
