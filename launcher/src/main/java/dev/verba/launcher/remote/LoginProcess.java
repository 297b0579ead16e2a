package dev.verba.launcher.remote;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;

/** The ssh that leads to one agent, or the srun that leads to many, and what it has had to say. */
final class LoginProcess {
    private static final int MAX_KEPT_CHARS = 2000;
    private static final int MAX_READ_BYTES = 1 << 20;
    private static final int LOOK_MILLIS = 250;
    private static final Duration LAST_WORDS = Duration.ofSeconds(2);
    private static final Charset NATIVE = Charset.forName(System.getProperty("native.encoding"));

    private final String tool;
    private final String script;
    private final UnaryOperator<String> remedy;
    private final Process process;
    private final StringBuilder said = new StringBuilder();
    private final Future<?> listening;

    /**
     * @param tool the command's name, for messages
     * @param script what it reads before the agent's messages
     * @param remedy gives advice, or nothing, for the words with which it has failed
     */
    LoginProcess(Process process, String tool, String script, UnaryOperator<String> remedy) {
        this.tool = tool;
        this.script = script;
        this.remedy = remedy;
        this.process = process;
        this.listening = LightThreads.every(LOOK_MILLIS, this::keepErrors);
    }

    /** Sends the script. {@return what the agents write} */
    InputStream startAgents() throws IOException {
        process.getOutputStream().write(script.getBytes(NATIVE));
        process.getOutputStream().flush();
        return process.getInputStream();
    }

    OutputStream toAgents() {
        return process.getOutputStream();
    }

    /** {@return why the line ended, once the process has had a moment to say it} */
    String cause(Exception seen) throws InterruptedException {
        return process.waitFor(LAST_WORDS)
                ? tool + " ended with status " + process.exitValue()
                : "the line to it broke (" + seen + ")";
    }

    /** {@return its last words and our advice, each on a new line, or nothing} */
    synchronized String details() {
        keepErrors();
        String words = said.toString().strip();
        String advice = remedy.apply(words);
        return (words.isEmpty() ? "" : "\n" + words.indent(4).stripTrailing())
                + (advice.isEmpty() ? "" : "\n" + advice);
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
        listening.cancel(false);
    }

    /** Takes only what is there, since to wait for more would cost a thread. */
    private synchronized void keepErrors() {
        InputStream errors = process.getErrorStream();
        try {
            for (int read = 0, count; read < MAX_READ_BYTES && (count = errors.available()) > 0; read += count) {
                said.append(new String(errors.readNBytes(count), NATIVE));
            }
        } catch (IOException e) {
            said.append(e);
        }
        said.delete(0, Math.max(0, said.length() - MAX_KEPT_CHARS));
    }
}
