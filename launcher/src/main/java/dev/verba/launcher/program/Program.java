package dev.verba.launcher.program;

import java.util.List;
import java.util.Map;

/** What each rank runs. */
public sealed interface Program permits JavaProgram, Executable {
    /** {@return the command of a rank that shares a host of this many cores with this many ranks in all} */
    List<String> command(int ranksOnHost, int coresOnHost);

    /** {@return the library's class path, and then the user's} */
    String classPath();

    /** {@return the variables that the program needs besides the user's} */
    Map<String, String> environment();
}
