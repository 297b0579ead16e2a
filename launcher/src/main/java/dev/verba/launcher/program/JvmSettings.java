package dev.verba.launcher.program;

import dev.verba.engine.bootstrap.HostProcessors;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** All the options of a rank's JVM: our defaults, then the site's, then the user's. */
public final class JvmSettings {
    private JvmSettings() {}

    /** {@code classPath} is empty for a JVM that cannot use the start-up cache. */
    static List<String> of(int ranksOnHost, int coresOnHost, String inherited, List<String> users, String classPath) {
        String site = System.getenv().getOrDefault("VERBA_JAVA_OPTIONS", "");
        String given = inherited + " " + site + " " + String.join(" ", users);
        List<String> options = new ArrayList<>(JvmDefaults.options(ranksOnHost, coresOnHost, given));
        if (!classPath.isEmpty()) {
            options.addAll(AotCache.options(classPath, JvmDefaults.heapPercent(ranksOnHost), given));
        }
        for (String word : site.split("\\s+", -1)) {
            if (!word.isEmpty()) {
                options.add(word);
            }
        }
        options.addAll(users);
        return options;
    }

    /** {@return the same for a rank that another launcher starts on a host like this one} */
    public static List<String> forOtherLauncher(int ranksOnHost, List<String> users, String library) {
        int cores = HostProcessors.count();
        List<String> options = of(ranksOnHost, cores, inherited(System.getenv()), users, library);
        options.addFirst("-D" + HostProcessors.PROPERTY + "=" + cores);
        return options;
    }

    /** {@return the options that a JVM will find in this environment} */
    static String inherited(Map<String, String> environment) {
        return environment.getOrDefault("JAVA_TOOL_OPTIONS", "") + " "
                + environment.getOrDefault("JDK_JAVA_OPTIONS", "") + " "
                + environment.getOrDefault("_JAVA_OPTIONS", "");
    }
}
