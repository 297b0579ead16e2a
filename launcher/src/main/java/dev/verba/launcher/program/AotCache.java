package dev.verba.launcher.program;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Gives ranks the JVM's ahead-of-time cache that {@code bin/aot.sh} has made. A JVM that finds the cache unfit starts more
 * slowly than with none, and some options clash with it outright, so it is given only beside options known to be harmless.
 */
final class AotCache {
    private static final Pattern HARMLESS = Pattern.compile("-D(?!java\\.system\\.class\\.loader|jdk\\.module).*"
            + "|-Xm[sn].*|-Xss.*|-Xmx\\d{1,15}[kKmMgG]?|-[ed]s?a(:.*)?|-Xint|-XX:(TieredStopAtLevel|CompileThresholdScaling)=.*"
            + "|-XX:\\+Use(Serial|Parallel|G1)GC|-XX:MaxDirectMemorySize=.*|--enable-native-access=ALL-UNNAMED|");

    /** The cache holds compressed references, which a larger heap cannot use. */
    private static final long MAX_HEAP_BYTES = 31L << 30;

    private AotCache() {}

    /** {@return the options that name the cache, or none} The user's options are given as one text. */
    static List<String> options(String classPath, double heapPercent, String userOptions) {
        String mpj = Api.mpiJavaLibrary();
        boolean isMpj = mpj != null && classPath.startsWith(mpj);
        Path cache = Path.of(System.getProperty("verba.cache", ""), isMpj ? "mpj.aot" : "rank.aot");
        if (!cache.isAbsolute()
                || !Files.isReadable(cache)
                || !(isMpj || classPath.startsWith(System.getProperty("verba.library", "")))) {
            return List.of();
        }
        long heapBytes = 0;
        for (String option : userOptions.split("\\s+", -1)) {
            if (!HARMLESS.matcher(option).matches()) {
                return List.of();
            }
            heapBytes = option.startsWith("-Xmx") ? bytes(option.substring("-Xmx".length())) : heapBytes;
        }
        boolean fits = (heapBytes > 0 ? heapBytes : (long) (hostBytes() * heapPercent / 100)) <= MAX_HEAP_BYTES;
        return fits ? List.of("-XX:AOTCache=" + cache, "-Xlog:aot*=off,cds*=off") : List.of();
    }

    private static long bytes(String size) {
        int unit = "kmg".indexOf(size.toLowerCase(Locale.ROOT).charAt(size.length() - 1)) + 1;
        double number = Double.parseDouble(unit > 0 ? size.substring(0, size.length() - 1) : size);
        return (long) Math.scalb(number, 10 * unit);
    }

    /** This JVM may take a quarter of the host's memory, up to a limit. Asking exactly is slow. */
    private static long hostBytes() {
        long estimate = 4 * Runtime.getRuntime().maxMemory();
        return estimate <= MAX_HEAP_BYTES
                ? estimate
                : ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class)
                        .getTotalMemorySize();
    }
}
