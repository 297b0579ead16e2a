package dev.verba.launcher.remote;

import dev.verba.engine.bootstrap.JobFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Brings the classes that the launcher compiled to another host. They get the same path there, so that a rank's class
 * path is good on every host.
 */
final class ClassFiles {
    private ClassFiles() {}

    /** {@return the worlds whose compiled classes are on this path} A spawned rank has those of its ancestors too. */
    static List<String> owners(String classPath) {
        String[] ends = JobFiles.compiledClasses("*").toString().split("\\*(?=[^*]*$)", -1);
        return Pattern.compile(Pattern.quote(ends[0]) + "([\\w-]+)" + Pattern.quote(ends[1]))
                .matcher(classPath)
                .results()
                .map(found -> found.group(1))
                .toList();
    }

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
    static void store(AgentMessage message, Consumer<String> adopter) throws IOException {
        String jobId = message.text();
        adopter.accept(jobId);
        Path folder = JobFiles.compiledClasses(jobId);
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
