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
    static final int EAGAIN = 11;
    static final int EACCES = 13;
    static final int EISDIR = 21;
    static final int EINVAL = 22;
    static final int ENOSPC = 28;
    static final int ESPIPE = 29;
    static final int EOPNOTSUPP = 95;

    private static final int EPERM = 1;
    private static final int ENXIO = 6;
    private static final int ENOMEM = 12;
    private static final int EBUSY = 16;
    private static final int EEXIST = 17;
    private static final int ENOTDIR = 20;
    private static final int ENFILE = 23;
    private static final int EMFILE = 24;
    private static final int ETXTBSY = 26;
    private static final int EFBIG = 27;
    private static final int EROFS = 30;
    private static final int ENAMETOOLONG = 36;
    private static final int ENOLCK = 37;
    private static final int ELOOP = 40;
    private static final int EDQUOT = 122;

    /** The JDK gives only the system's words for these. */
    private static final Map<String, Integer> BY_WORDS = Map.of(
            "Operation not permitted", EPERM,
            "Not a directory", ENOTDIR,
            "Too many open files", EMFILE,
            "File too large", EFBIG,
            "No space left", ENOSPC,
            "Illegal seek", ESPIPE,
            "Read-only file system", EROFS,
            "File name too long", ENAMETOOLONG,
            "Too many levels of symbolic links", ELOOP,
            "quota exceeded", EDQUOT);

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
            case EPERM, EACCES ->
                new FileException(Problem.ACCESS, lead + "permission denied. Check its permissions and its folder's.");
            case ENOENT ->
                new FileException(
                        Problem.NO_SUCH_FILE,
                        lead + "it or its folder does not exist. Check the name, and that every rank can reach it.");
            case ENXIO, ESPIPE ->
                new FileException(Problem.BAD_FILE, lead + "it is a pipe or a device with no offsets. Name a file.");
            case EAGAIN, EBUSY, ETXTBSY ->
                new FileException(Problem.FILE_IN_USE, lead + "it is in use. Try again later.");
            case ENOMEM -> new FileException(Problem.NO_MEM, lead + "the system is out of memory.");
            case EEXIST ->
                new FileException(Problem.FILE_EXISTS, lead + "it exists. Delete it, or open it without MODE_EXCL.");
            case ENOTDIR ->
                new FileException(Problem.BAD_FILE, lead + "a part of the path is no folder. Check the name.");
            case EISDIR -> new FileException(Problem.BAD_FILE, lead + "it is a folder. Name a file.");
            case ENFILE, EMFILE ->
                new FileException(Problem.IO, lead + "too many files are open. Close some, or raise ulimit -n.");
            case EFBIG ->
                new FileException(Problem.IO, lead + "it would be larger than the file system or ulimit -f allows.");
            case ENOSPC ->
                new FileException(
                        Problem.NO_SPACE, lead + "no space is left on the device. Free some, or use another.");
            case EROFS -> new FileException(Problem.READ_ONLY, lead + "the file system is read-only. Use another.");
            case ENAMETOOLONG -> new FileException(Problem.BAD_FILE, lead + "the name is too long. Use a shorter one.");
            case ENOLCK -> new FileException(Problem.IO, lead + "no lock is to be had. Check the lock service.");
            case ELOOP -> new FileException(Problem.BAD_FILE, lead + "its symbolic links form a loop. Check them.");
            case EDQUOT -> new FileException(Problem.QUOTA, lead + "the disk quota is used up. Free some space.");
            default -> new FileException(Problem.IO, lead + "the system gave errno " + errno + ".");
        };
    }
}
