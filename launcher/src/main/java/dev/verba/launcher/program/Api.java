package dev.verba.launcher.program;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The two APIs that are both the package {@code mpi}: our own, and that of mpiJava and MPJ Express. */
public final class Api {
    /** Says which one a program uses, where that is not to be found out. */
    public static final String VARIABLE = "VERBA_API";

    public static final String OWN = "verba";
    public static final String MPIJAVA = "mpijava";

    private Api() {}

    /** {@return the folder that stands in for an installation of MPJ Express} */
    public static Path mpjHome() {
        return Path.of(System.getenv().getOrDefault("VERBA_HOME", ""), "mpj");
    }

    /** {@return the whole library with the mpiJava API, or null if this installation has none} */
    static @Nullable String mpiJavaLibrary() {
        Path jar = mpjHome().resolve("lib").resolve("mpj.jar");
        return jar.isAbsolute() && Files.isRegularFile(jar) ? jar.toString() : null;
    }

    /** {@return the library that the user has chosen, or null if there has been no choice} */
    static @Nullable String chosenLibrary(Map<String, String> environment, String ownLibrary) {
        String name = environment.getOrDefault(VARIABLE, "").strip().toLowerCase(Locale.ROOT);
        if (name.isEmpty() || name.equals(OWN)) {
            return name.isEmpty() ? null : ownLibrary;
        }
        if (!name.equals(MPIJAVA)) {
            throw new ProgramException(
                    "--api and " + VARIABLE + " take " + OWN + " or " + MPIJAVA + ", not \"" + name + "\".");
        }
        String library = mpiJavaLibrary();
        if (library == null) {
            throw new ProgramException("There is no lib/mpj.jar in " + mpjHome() + ". Build or install Verba again.");
        }
        return library;
    }
}
