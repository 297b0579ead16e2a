package dev.verba.engine.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The names that one rank has published, and the search for anyone's. Each is a private one of its job's files, so it
 * goes with the job; it also names its process, so that it counts for nothing if a killed job leaves it behind.
 */
public final class PublishedNames implements AutoCloseable {
    /** JVMs work out a process's start from the boot time, on which they can differ by a little. */
    private static final Duration START_TOLERANCE = Duration.ofSeconds(5);

    private record Entry(Path file, String port) {}

    private final String prefix;
    private final Set<Path> published = new HashSet<>();

    public PublishedNames(String jobId) {
        this.prefix = JobFiles.prefix(jobId);
    }

    /** {@return false if the name stands for another port already} */
    public synchronized boolean publish(String service, String port) throws IOException {
        List<Entry> earlier = find(service);
        if (!earlier.isEmpty()) {
            return earlier.getFirst().port.equals(port);
        }
        Path draft = newFile();
        Path file = draft.resolveSibling(draft.getFileName() + suffix(service));
        Files.write(draft, (ProcessHandle.current().pid() + "\n" + Instant.now() + "\n" + port).getBytes(UTF_8));
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        if (find(service).size() > 1) { // Someone else was at it too.
            Files.delete(file);
            return false;
        }
        published.removeIf(Files::notExists);
        published.add(file);
        return true;
    }

    /** {@return false unless a rank of this job has published the name for that port} */
    public synchronized boolean unpublish(String service, String port) throws IOException {
        for (Entry entry : find(service)) {
            if (entry.port.equals(port) && entry.file.getFileName().toString().startsWith(prefix)) {
                return Files.deleteIfExists(entry.file);
            }
        }
        return false;
    }

    /** {@return the port for which a running job of this user on this host has published the name, or null} */
    public @Nullable String lookUp(String service) throws IOException {
        List<Entry> found = find(service);
        return found.isEmpty() ? null : found.getFirst().port;
    }

    private List<Entry> find(String service) throws IOException {
        UserPrincipal user = user();
        List<Entry> found = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(JobFiles.folder(), "verba-*" + suffix(service))) {
            for (Path file : files) {
                try {
                    if (Files.getOwner(file, LinkOption.NOFOLLOW_LINKS).equals(user)) {
                        String[] fields = Files.readString(file).split("\n", 3);
                        if (wasRunning(Long.parseLong(fields[0]), Instant.parse(fields[1]))) {
                            found.add(new Entry(file, fields[2]));
                        } else {
                            Files.delete(file);
                        }
                    }
                } catch (NoSuchFileException _) {
                    // It has been unpublished meanwhile.
                }
            }
        }
        return found;
    }

    /** {@return whether the process that has this number now is the one that had it then} */
    private static boolean wasRunning(long pid, Instant then) {
        return ProcessHandle.of(pid)
                .filter(process -> process.info().startInstant().orElse(then).isBefore(then.plus(START_TOLERANCE)))
                .isPresent();
    }

    /** A user need have no name, as in many containers, but always owns a new file. */
    private UserPrincipal user() throws IOException {
        Path own = newFile();
        try {
            return Files.getOwner(own);
        } finally {
            Files.delete(own);
        }
    }

    /** Only its owner can read it. */
    private Path newFile() throws IOException {
        return Files.createTempFile(JobFiles.folder(), prefix, "");
    }

    private static String suffix(String service) {
        return "-name-" + UUID.nameUUIDFromBytes(service.getBytes(UTF_8));
    }

    /** Unpublishes all that this rank has published. */
    @Override
    public synchronized void close() {
        published.forEach(file -> file.toFile().delete());
        published.clear();
    }
}
