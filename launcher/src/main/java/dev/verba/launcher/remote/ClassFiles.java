package dev.verba.launcher.remote;

import dev.verba.engine.bootstrap.JobFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Brings the classes that the launcher compiled to another host. They get the same path there, so that a rank's class
 * path is good on every host.
 */
final class ClassFiles {
    private ClassFiles() {}

    static void send(String jobId, Consumer<AgentMessage> line) throws IOException {
        Path folder = JobFiles.compiledClasses(jobId);
        if (Files.notExists(folder)) {
            return;
        }
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                byte[] bytes = Files.readAllBytes(file);
                line.accept(new AgentMessage(AgentMessage.Kind.CLASS_FILE)
                        .with(jobId)
                        .with(folder.relativize(file).toString())
                        .with(bytes, bytes.length));
            }
        }
    }

    /** The hosts may share the folder, so a file appears whole or not at all. */
    static void store(AgentMessage message) throws IOException {
        Path folder = JobFiles.compiledClasses(message.text());
        Path file = folder.resolve(message.text());
        var ownerOnly = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));
        Files.createDirectories(folder, ownerOnly);
        Path draft = Files.createFile(
                folder.resolve("draft-" + ProcessHandle.current().pid() + "-" + System.nanoTime()));
        // Other users can see the job's name on the first host, and could have made the folder here.
        if (Files.isSymbolicLink(folder)
                || !Files.getOwner(folder).equals(Files.getOwner(draft, LinkOption.NOFOLLOW_LINKS))) {
            throw new IOException(folder + " belongs to another user");
        }
        if (Files.exists(file)) {
            Files.delete(draft);
        } else {
            Files.createDirectories(file.resolveSibling(""));
            Files.move(Files.write(draft, message.bytes()), file, StandardCopyOption.ATOMIC_MOVE);
        }
    }
}
