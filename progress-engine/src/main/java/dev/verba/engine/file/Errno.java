package dev.verba.engine.file;

import dev.verba.engine.file.FileException.Problem;

/** Linux's error numbers, as the standard's error classes. */
final class Errno {
    static final int EACCES = 13;
    static final int EINVAL = 22;
    static final int ENOSPC = 28;

    private Errno() {}

    /** @param action such as "open" */
    static FileException failure(long errno, String action, String path) {
        String lead = "Could not " + action + " \"" + path + "\": ";
        return switch ((int) errno) {
            case 1, EACCES ->
                new FileException(Problem.ACCESS, lead + "permission denied. Check its permissions and its folder's.");
            case 2 ->
                new FileException(
                        Problem.NO_SUCH_FILE,
                        lead + "it or its folder does not exist. Check the name, and that every rank can reach it.");
            case 6, 29 ->
                new FileException(Problem.BAD_FILE, lead + "it is a pipe or a device with no offsets. Name a file.");
            case 11, 16, 26 -> new FileException(Problem.FILE_IN_USE, lead + "it is in use. Try again later.");
            case 12 -> new FileException(Problem.NO_MEM, lead + "the system is out of memory.");
            case 17 ->
                new FileException(Problem.FILE_EXISTS, lead + "it exists. Delete it, or open it without MODE_EXCL.");
            case 20 -> new FileException(Problem.BAD_FILE, lead + "a part of the path is no folder. Check the name.");
            case 21 -> new FileException(Problem.BAD_FILE, lead + "it is a folder. Name a file.");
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
