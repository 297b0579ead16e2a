package dev.verba.engine.file;

import dev.verba.engine.file.FileException.Problem;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Map;

/** Linux's error numbers, as the standard's error classes. */
final class Errno {
    static final int ENOENT = 2;
    static final int EISDIR = 21;
    static final int EINVAL = 22;
    static final int ENOSPC = 28;
    static final int ESPIPE = 29;

    private static final int EACCES = 13;
    private static final int EEXIST = 17;

    /** The JDK gives only the system's words for these. */
    private static final Map<String, Integer> BY_WORDS = Map.of(
            "Operation not permitted", 1,
            "Not a directory", 20,
            "Too many open files", 24,
            "File too large", 27,
            "No space left", ENOSPC,
            "Illegal seek", ESPIPE,
            "Read-only file system", 30,
            "File name too long", 36,
            "Too many levels of symbolic links", 40,
            "quota exceeded", 122);

    private Errno() {}

    static FileException failure(IOException cause, String action, String path) {
        String words =
                String.valueOf(cause instanceof FileSystemException named ? named.getReason() : cause.getMessage());
        return switch (cause) {
            case NoSuchFileException _ -> failure(ENOENT, action, path);
            case AccessDeniedException _ -> failure(EACCES, action, path);
            case FileAlreadyExistsException _ -> failure(EEXIST, action, path);
            default ->
                BY_WORDS.entrySet().stream()
                        .filter(known -> words.contains(known.getKey()))
                        .map(known -> failure(known.getValue(), action, path))
                        .findAny()
                        .orElseGet(() -> new FileException(Problem.IO, lead(action, path) + words + "."));
        };
    }

    private static String lead(String action, String path) {
        return "Could not " + action + " \"" + path + "\": ";
    }

    /** @param action such as "open" */
    static FileException failure(long errno, String action, String path) {
        String lead = lead(action, path);
        return switch ((int) errno) {
            case 1, EACCES ->
                new FileException(Problem.ACCESS, lead + "permission denied. Check its permissions and its folder's.");
            case ENOENT ->
                new FileException(
                        Problem.NO_SUCH_FILE,
                        lead + "it or its folder does not exist. Check the name, and that every rank can reach it.");
            case 6, ESPIPE ->
                new FileException(Problem.BAD_FILE, lead + "it is a pipe or a device with no offsets. Name a file.");
            case 11, 16, 26 -> new FileException(Problem.FILE_IN_USE, lead + "it is in use. Try again later.");
            case 12 -> new FileException(Problem.NO_MEM, lead + "the system is out of memory.");
            case EEXIST ->
                new FileException(Problem.FILE_EXISTS, lead + "it exists. Delete it, or open it without MODE_EXCL.");
            case 20 -> new FileException(Problem.BAD_FILE, lead + "a part of the path is no folder. Check the name.");
            case EISDIR -> new FileException(Problem.BAD_FILE, lead + "it is a folder. Name a file.");
            case 23, 24 ->
                new FileException(Problem.IO, lead + "too many files are open. Close some, or raise ulimit -n.");
            case 27 ->
                new FileException(Problem.IO, lead + "it would be larger than the file system or ulimit -f allows.");
            case ENOSPC ->
                new FileException(
                        Problem.NO_SPACE, lead + "no space is left on the device. Free some, or use another.");
            case 30 -> new FileException(Problem.READ_ONLY, lead + "the file system is read-only. Use another.");
            case 36 -> new FileException(Problem.BAD_FILE, lead + "the name is too long. Use a shorter one.");
            case 40 -> new FileException(Problem.BAD_FILE, lead + "its symbolic links form a loop. Check them.");
            case 122 -> new FileException(Problem.QUOTA, lead + "the disk quota is used up. Free some space.");
            default -> new FileException(Problem.IO, lead + "the system gave errno " + errno + ".");
        };
    }
}
