package dev.verba.engine.bootstrap;

import java.io.File;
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
        return folder().resolve(prefix(jobId) + rank);
    }

    /** {@return where the ranks of a window keep the memory that they share} */
    public static Path window(String jobId, String name) {
        return folder().resolve(prefix(jobId) + "window-" + name);
    }

    /** {@return where the ranks of a host meet to share a file's pointer} */
    public static Path filePointer(String jobId, long number) {
        return folder().resolve(prefix(jobId) + "pointer-" + Long.toHexString(number));
    }

    /** {@return where this rank keeps the memory that it shares with other jobs on its host} */
    public static Path guestMemory(String jobId, int rank) {
        return folder().resolve(prefix(jobId) + rank + "-guests");
    }

    /** {@return where {@code mpiexec} keeps the classes that it compiled for the job} */
    public static Path compiledClasses(String jobId) {
        // Not java.io.tmpdir, which the launcher and its ranks need not agree on.
        String temporary = System.getenv().getOrDefault("TMPDIR", "");
        return Path.of(temporary.isEmpty() ? "/tmp" : temporary, prefix(jobId) + "classes")
                .toAbsolutePath();
    }

    /** Removes what is left of the job's files on this host. Several processes may do so at once. */
    public static void remove(String jobId) {
        removeShared(jobId);
        removeTree(compiledClasses(jobId).toFile());
    }

    /** Removes what a dead rank of another job has left on this host, since it may have no launcher that would. */
    public static void removeAfter(String jobId, int rank, boolean wasWholeJob) {
        if (wasWholeJob) {
            removeShared(jobId);
        } else {
            guestMemory(jobId, rank).toFile().delete();
        }
    }

    private static void removeShared(String jobId) {
        File shared = folder().toFile();
        String[] names = shared.list();
        for (String name : names == null ? new String[0] : names) {
            if (name.startsWith(prefix(jobId))) {
                removeTree(new File(shared, name));
            }
        }
    }

    private static void removeTree(File file) {
        File[] children = Files.isSymbolicLink(file.toPath()) ? null : file.listFiles();
        for (File child : children == null ? new File[0] : children) {
            removeTree(child);
        }
        file.delete();
    }

    /** {@return how the names of all the job's files begin} */
    public static String prefix(String jobId) {
        return "verba-" + jobId + "-";
    }
}
