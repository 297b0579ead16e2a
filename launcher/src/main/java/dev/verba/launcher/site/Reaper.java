package dev.verba.launcher.site;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.verba.engine.bootstrap.JobFiles;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A shell beside the launcher that sends signals, of which Java can send only two, and none to a group. When its input ends, as it
 * does even if the launcher is killed, it kills the groups that are left and removes the job's files.
 */
final class Reaper {
    private static final String SCRIPT = """
            trap '' HUP INT TERM USR1 USR2 ALRM TSTP
            while read -r verb word; do
                case $verb in
                    watch) groups="$groups $word"; eval "live$word=1" ;;
                    kill) kill -s KILL -- "-$word"; unset "live$word" ;;
                    signal) kill -s $word ;;
                    files) prefixes="$prefixes $word" ;;
                    done) prefixes= ;;
                esac
            done
            shared=$1 temporary=$2
            remove() { for word in $prefixes; do rm -rf -- "$shared/$word"* "$temporary/$word"*; done; }
            remove
            for word in $groups; do eval "[ \\$live$word ]" && kill -s KILL -- "-$word" "$word"; done
            remove
            [ -z "$prefixes" ] || { sleep 1; remove; } # A dying rank may still make a file.
            """;

    private final Process shell;

    Reaper() throws IOException {
        String temporary = String.valueOf(JobFiles.compiledClasses("").getParent());
        ProcessBuilder builder = new ProcessBuilder(OwnGroup.command(List.of(
                "/bin/sh", "-c", SCRIPT, "verba-reaper", JobFiles.folder().toString(), temporary)));
        builder.environment().keySet().retainAll(List.of("PATH"));
        shell = builder.redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD)
                .start();
    }

    void watch(Process rank) {
        tell("watch " + rank.pid());
    }

    /** Kills what the rank left running. Call it at its exit, before another process can get its number. */
    void sweep(Process rank) {
        tell("kill " + rank.pid());
    }

    /** A negative number is a group's. Signals go in the order of these calls. */
    void signal(String name, List<Long> targets) {
        if (!targets.isEmpty()) {
            tell("signal " + name + " -- "
                    + targets.stream().map(String::valueOf).collect(Collectors.joining(" ")));
        }
    }

    void watchFiles(String jobId) {
        tell("files " + JobFiles.prefix(jobId));
    }

    /** Waits until every group is killed. The files are left to the caller. */
    void finish() throws InterruptedException {
        tell("done");
        try {
            shell.getOutputStream().close();
        } catch (IOException e) {
            shell.destroyForcibly();
        }
        shell.waitFor();
    }

    private synchronized void tell(String line) {
        try {
            shell.getOutputStream().write((line + "\n").getBytes(US_ASCII));
            shell.getOutputStream().flush();
        } catch (IOException e) {
            shell.destroyForcibly(); // It has ended. Ranks are still ended one by one, and by their lifelines.
        }
    }
}
