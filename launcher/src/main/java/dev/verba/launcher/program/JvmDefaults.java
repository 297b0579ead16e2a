package dev.verba.launcher.program;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The options that each rank's JVM gets unless the user says otherwise. Left alone, a JVM takes the host for its own. */
final class JvmDefaults {
    private static final List<String> COLLECTORS = List.of("Serial", "Parallel", "G1", "Z", "Shenandoah", "Epsilon");

    /** Of the host's memory, for all heaps together. The rest is for direct buffers, pools, the JVMs and the system. */
    private static final double LARGEST_HEAPS_PERCENT = 75;

    /** Garbage fills the first heap before anything is collected, even in a program that keeps nothing. */
    private static final double INITIAL_HEAPS_PERCENT = 12.5;

    private static final double JVM_INITIAL_PERCENT = 100.0 / 64;

    private JvmDefaults() {}

    /** {@return the defaults that do not clash with the user's options, which are given as one text} */
    static List<String> options(int ranksOnHost, int coresOnHost, String userOptions) {
        List<String> options = new ArrayList<>(List.of("--enable-native-access=ALL-UNNAMED"));
        int cores = Math.max(1, coresOnHost / ranksOnHost);
        // With so few cores a concurrent collector only takes time from the program, and it starts more slowly.
        // But the serial one keeps a third of the heap for young objects, so data that fits the user's size might not
        // fit.
        boolean sizesHeap = mentions(userOptions, "-Xmx", "MaxHeapSize=", "MaxRAM");
        boolean sharesOut = ranksOnHost > 1 && !mentions(userOptions, "ActiveProcessorCount=");
        if (cores <= 2 && !sizesHeap && !choosesCollector(userOptions)) {
            options.add("-XX:+UseSerialGC");
        } else if (cores == 1 && sharesOut && !choosesCollector(userOptions)) {
            options.add("-XX:+UseG1GC"); // A JVM that sees one processor would take the serial one.
        }
        // Parallel streams, virtual threads, the JIT and most libraries' pools size themselves by it.
        if (sharesOut) {
            options.add("-XX:ActiveProcessorCount=" + cores);
        }
        if (!mentions(userOptions, "GCThreads=", "ActiveProcessorCount=")) {
            options.add("-XX:ParallelGCThreads=" + cores);
        }
        if (!sizesHeap) {
            options.add("-XX:MaxRAMPercentage=" + heapPercent(ranksOnHost));
            // Despite its name this is the largest heap too, where that comes to less than about 125 MiB.
            if (!mentions(userOptions, "MinRAM")) {
                options.add("-XX:MinRAMPercentage=" + heapPercent(ranksOnHost));
            }
        }
        if (!mentions(userOptions, "-Xms", "InitialHeapSize=", "InitialRAM")) {
            double percent = Math.min(JVM_INITIAL_PERCENT, INITIAL_HEAPS_PERCENT / ranksOnHost);
            options.add("-XX:InitialRAMPercentage=" + roundedDown(percent));
        }
        // A killed JVM would leave its statistics file behind.
        if (!mentions(userOptions, "UsePerfData")) {
            options.add("-XX:-UsePerfData");
        }
        Path boundaries = Path.of(System.getenv().getOrDefault("VERBA_HOME", ""), "etc", "jit-boundaries");
        if (boundaries.isAbsolute() && Files.isReadable(boundaries) && !mentions(userOptions, "CompileCommand")) {
            options.add("-XX:CompileCommandFile=" + boundaries);
        }
        return options;
    }

    /** {@return the share of the host's memory, or of its cgroup's, that a rank's heap may take by default} */
    static double heapPercent(int ranksOnHost) {
        return roundedDown(LARGEST_HEAPS_PERCENT / ranksOnHost);
    }

    /** To three places, which print with no exponent. */
    private static double roundedDown(double percent) {
        return Math.floor(percent * 1000) / 1000;
    }

    private static boolean choosesCollector(String userOptions) {
        for (String collector : COLLECTORS) {
            if (userOptions.contains("Use" + collector + "GC")) {
                return true;
            }
        }
        return mentions(userOptions, "-XX:Flags=", "-XX:VMOptionsFile=", "-XX:+AggressiveHeap");
    }

    private static boolean mentions(String userOptions, String... parts) {
        for (String part : parts) {
            if (userOptions.contains(part)) {
                return true;
            }
        }
        return false;
    }
}
