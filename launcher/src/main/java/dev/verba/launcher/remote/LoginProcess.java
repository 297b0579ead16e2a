package dev.verba.launcher.remote;

import dev.verba.launcher.hosts.Host;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** The ssh or srun that leads to one agent, and what it has had to say. */
final class LoginProcess {
    private static final int MAX_KEPT_CHARS = 2000;
    private static final Duration LAST_WORDS = Duration.ofSeconds(2);
    private static final Charset NATIVE = Charset.forName(System.getProperty("native.encoding"));

    private final Login login;
    private final Host host;
    private final Process process;
    private final Thread listener = new Thread(this::keepErrors, "verba-login");
    private final StringBuilder said = new StringBuilder();

    LoginProcess(Login login, Host host) throws IOException {
        this.login = login;
        this.host = host;
        this.process = login.command(host).start();
        listener.setDaemon(true);
        listener.start();
    }

    AgentChannel line() {
        return new AgentChannel(process.getInputStream(), process.getOutputStream());
    }

    /** Sends the script, and skips all that comes before the agent's greeting. */
    void awaitAgent() throws IOException {
        process.getOutputStream().write(login.script().getBytes(NATIVE));
        process.getOutputStream().flush();
        String greeting = "\n" + AgentChannel.GREETING + "\n";
        for (int matched = 0; matched < greeting.length(); ) {
            int next = process.getInputStream().read();
            if (next < 0) {
                throw new EOFException();
            }
            matched = next == greeting.charAt(matched) ? matched + 1 : (next == '\n' ? 1 : 0);
        }
    }

    /** {@return why the line ended, once the process has had a moment to say it} */
    String cause(Exception seen) throws InterruptedException {
        if (!process.waitFor(LAST_WORDS)) {
            return "the line to it broke (" + seen + ")";
        }
        listener.join(LAST_WORDS);
        return login.tool() + " ended with status " + process.exitValue();
    }

    /** {@return its last words and our advice, each on a new line, or nothing} */
    synchronized String details() {
        String words = said.toString().strip();
        String remedy = login.remedy(host, words);
        return (words.isEmpty() ? "" : "\n" + words.indent(4).stripTrailing())
                + (remedy.isEmpty() ? "" : "\n" + remedy);
    }

    /** srun needs SIGTERM to cancel its step. */
    void stop(boolean inOrder) throws InterruptedException {
        if (!process.waitFor(inOrder ? 5 : 0, TimeUnit.SECONDS)) {
            process.descendants().forEach(ProcessHandle::destroy);
            process.toHandle().destroy();
            if (!process.waitFor(LAST_WORDS)) {
                process.toHandle().destroyForcibly();
            }
        }
    }

    private void keepErrors() {
        byte[] buffer = new byte[1024];
        try (InputStream errors = process.getErrorStream()) {
            for (int count; (count = errors.read(buffer)) >= 0; ) {
                keep(new String(buffer, 0, count, NATIVE));
            }
        } catch (IOException e) {
            keep(e.toString());
        }
    }

    private synchronized void keep(String text) {
        said.append(text).delete(0, Math.max(0, said.length() - MAX_KEPT_CHARS));
    }
}
