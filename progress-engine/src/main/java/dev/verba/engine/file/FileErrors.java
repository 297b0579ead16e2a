package dev.verba.engine.file;

import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.os.Errno;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Map;

/** Linux's error numbers, as the standard's error classes. */
final class FileErrors {
    /** The JDK gives only the system's words for these. */
    private static final Map<String, Integer> BY_WORDS = Map.of(
            "Operation not permitted", Errno.EPERM,
            "Not a directory", Errno.ENOTDIR,
            "Too many open files", Errno.EMFILE,
            "File too large", Errno.EFBIG,
            "No space left", Errno.ENOSPC,
            "Illegal seek", Errno.ESPIPE,
            "Read-only file system", Errno.EROFS,
            "File name too long", Errno.ENAMETOOLONG,
            "Too many levels of symbolic links", Errno.ELOOP,
            "quota exceeded", Errno.EDQUOT);

    private FileErrors() {}

    static Mistake failure(IOException cause, String action, String path) {
        String words =
                String.valueOf(cause instanceof FileSystemException named ? named.getReason() : cause.getMessage());
        return switch (cause) {
            case NoSuchFileException _ -> failure(Errno.ENOENT, action, path);
            case AccessDeniedException _ -> failure(Errno.EACCES, action, path);
            case FileAlreadyExistsException _ -> failure(Errno.EEXIST, action, path);
            default ->
                BY_WORDS.entrySet().stream()
                        .filter(known -> words.contains(known.getKey()))
                        .map(known -> failure(known.getValue(), action, path))
                        .findAny()
                        .orElseGet(() -> new Mistake(ErrorClass.IO, lead(action, path) + words + "."));
        };
    }

    private static String lead(String action, String path) {
        return "Could not " + action + " \"" + path + "\": ";
    }

    /** @param action such as "open" */
    static Mistake failure(long errno, String action, String path) {
        String lead = lead(action, path);
        return switch ((int) errno) {
            case Errno.EPERM, Errno.EACCES ->
                new Mistake(ErrorClass.ACCESS, lead + "permission denied. Check its permissions and its folder's.");
            case Errno.ENOENT ->
                new Mistake(
                        ErrorClass.NO_SUCH_FILE,
                        lead + "it or its folder does not exist. Check the name, and that every rank can reach it.");
            case Errno.ENXIO, Errno.ESPIPE ->
                new Mistake(ErrorClass.BAD_FILE, lead + "it is a pipe or a device with no offsets. Name a file.");
            case Errno.EAGAIN, Errno.EBUSY, Errno.ETXTBSY ->
                new Mistake(ErrorClass.FILE_IN_USE, lead + "it is in use. Try again later.");
            case Errno.ENOMEM -> new Mistake(ErrorClass.NO_MEM, lead + "the system is out of memory.");
            case Errno.EEXIST ->
                new Mistake(ErrorClass.FILE_EXISTS, lead + "it exists. Delete it, or open it without MODE_EXCL.");
            case Errno.ENOTDIR ->
                new Mistake(ErrorClass.BAD_FILE, lead + "a part of the path is no folder. Check the name.");
            case Errno.EISDIR -> new Mistake(ErrorClass.BAD_FILE, lead + "it is a folder. Name a file.");
            case Errno.ENFILE, Errno.EMFILE ->
                new Mistake(ErrorClass.IO, lead + "too many files are open. Close some, or raise ulimit -n.");
            case Errno.EFBIG ->
                new Mistake(ErrorClass.IO, lead + "it would be larger than the file system or ulimit -f allows.");
            case Errno.ENOSPC ->
                new Mistake(ErrorClass.NO_SPACE, lead + "no space is left on the device. Free some, or use another.");
            case Errno.EROFS -> new Mistake(ErrorClass.READ_ONLY, lead + "the file system is read-only. Use another.");
            case Errno.ENAMETOOLONG ->
                new Mistake(ErrorClass.BAD_FILE, lead + "the name is too long. Use a shorter one.");
            case Errno.ENOLCK -> new Mistake(ErrorClass.IO, lead + "no lock is to be had. Check the lock service.");
            case Errno.ELOOP -> new Mistake(ErrorClass.BAD_FILE, lead + "its symbolic links form a loop. Check them.");
            case Errno.EDQUOT -> new Mistake(ErrorClass.QUOTA, lead + "the disk quota is used up. Free some space.");
            default -> new Mistake(ErrorClass.IO, lead + "the system gave errno " + errno + ".");
        };
    }
}
