package dev.verba.launcher.job;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.verba.launcher.output.Sink;
import dev.verba.launcher.site.LaunchSite;
import dev.verba.launcher.site.LocalSite;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Says where a rank waits for a debugger, as soon as its JVM has printed the port that it chose. */
final class DebuggerNotice implements Sink {
    /** On loopback, since a debugger needs no password and can run anything. */
    static final String JVM_OPTION = "-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=127.0.0.1:0";

    private static final Pattern LISTENING = Pattern.compile("Listening for transport dt_socket at address: (\\d+)");

    private final int rank;
    private final LaunchSite site;
    private final Sink out;
    private final JobOutput output;
    private boolean said;

    DebuggerNotice(int rank, LaunchSite site, Sink out, JobOutput output) {
        this.rank = rank;
        this.site = site;
        this.out = out;
        this.output = output;
    }

    @Override
    public void write(byte[] bytes, int length) throws IOException, InterruptedException {
        out.write(bytes, length);
        Matcher line = LISTENING.matcher(said ? "" : new String(bytes, 0, length, ISO_8859_1));
        if (line.find()) {
            said = true;
            String address = "127.0.0.1:" + line.group(1);
            String tunnel = site instanceof LocalSite
                    ? ""
                    : "ssh -fNL " + line.group(1) + ":" + address + " " + site.name() + " && ";
            output.say("[verba] rank " + rank + " waits for a debugger at " + address + " on " + site.name()
                    + ". Attach an IDE there, or run: " + tunnel + "jdb -attach " + address);
        }
    }

    @Override
    public void close() {
        out.close();
    }
}
