package dev.verba.engine.os;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Tells whether something failed because this process has used up its file descriptors. */
public final class Descriptors {
    /** Stands for the limit where the system does not tell it. */
    public static final long UNKNOWN_LIMIT = 0;

    /** No step takes more at once, and one that fails gives back those that it got. */
    private static final int NEEDED = 4;

    private static final String LIMIT_LABEL = "Max open files";
    private static final File ANY_FILE = new File("/dev/null");

    /** Read in good time, since reading takes a descriptor. */
    private static final long LIMIT = readLimit();

    /** Its message is a clause that names the limit and the remedy. */
    public static final class ExhaustedException extends IOException {
        private static final long serialVersionUID = 1;

        private ExhaustedException(Throwable cause) {
            super("this rank " + complaint(LIMIT), cause);
        }
    }

    private Descriptors() {}

    /** {@return how many this process may have} Call it at start-up, since loading a class can take one too. */
    public static long limit() {
        return LIMIT;
    }

    /** {@return what to say after the name of a rank that has run out} */
    public static String complaint(long limit) {
        return "has run out of file descriptors" + (limit == UNKNOWN_LIMIT ? "" : ": its limit is " + limit)
                + ". Close files and sockets that the program no longer needs, or raise the limit with ulimit -n where"
                + " the ranks start; a rank takes one for each TCP link";
    }

    /** {@return an {@link ExhaustedException} if that is why opening something has just failed, or else the failure} */
    public static IOException explain(IOException failure) {
        return failure instanceof ExhaustedException || !areExhausted() ? failure : new ExhaustedException(failure);
    }

    /** Call it while the failed step still holds its descriptors: the JDK opens files to load its classes and settings. */
    public static void throwIfExhausted(Throwable failure) throws ExhaustedException {
        if (areExhausted()) {
            throw new ExhaustedException(failure);
        }
    }

    /** {@return whether a lack of them explains the failure} Whoever throws an IOException has {@link #explain}ed it. */
    public static boolean caused(Throwable failure) {
        return failure instanceof IOException ? failure instanceof ExhaustedException : areExhausted();
    }

    /** Finds out by trying. Java hides errno, its text is translated, and the JDK's own failures leave even that out. */
    public static boolean areExhausted() {
        return !canOpen(NEEDED) && ANY_FILE.canRead();
    }

    private static boolean canOpen(int count) {
        try (InputStream _ = new FileInputStream(ANY_FILE)) {
            return count == 1 || canOpen(count - 1);
        } catch (IOException _) {
            return false;
        }
    }

    private static long readLimit() {
        try (InputStream limits = new FileInputStream("/proc/self/limits")) {
            String text = new String(limits.readAllBytes(), US_ASCII);
            String values = text.substring(text.indexOf(LIMIT_LABEL) + LIMIT_LABEL.length())
                    .stripLeading();
            return Long.parseLong(values.substring(0, values.indexOf(' ')));
        } catch (IOException | NumberFormatException | IndexOutOfBoundsException _) {
            return UNKNOWN_LIMIT; // Only Linux has the file.
        }
    }
}
