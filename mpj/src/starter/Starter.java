import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** {@code java -jar starter.jar}, which is how IDEs start MPJ Express. It runs {@code mpjrun.sh}, and needs only Java 8. */
public final class Starter {
    private Starter() {}

    public static void main(String[] args) throws IOException, InterruptedException, URISyntaxException {
        File jar = new File(Starter.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        File script = new File(jar.getCanonicalFile().getParentFile().getParentFile(), "bin/mpjrun.sh");
        if (!script.isFile() && System.getenv("MPJ_HOME") != null) {
            script = new File(System.getenv("MPJ_HOME"), "bin/mpjrun.sh");
        }
        if (!script.isFile()) {
            System.err.println(
                    "starter.jar: there is no " + script + ". Set MPJ_HOME to what verba-info --mpj-home prints.");
            System.exit(1);
        }
        List<String> command = new ArrayList<>(Arrays.asList(args));
        command.add(0, script.getPath());
        ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
        // An IDE's JDK may be nowhere that the script looks. If it is too old, the script passes it over.
        builder.environment().putIfAbsent("JAVA_HOME", System.getProperty("java.home"));
        Process job = builder.start();
        Runtime.getRuntime().addShutdownHook(new Thread(job::destroy));
        System.exit(job.waitFor());
    }
}
