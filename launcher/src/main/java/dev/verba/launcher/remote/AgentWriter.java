package dev.verba.launcher.remote;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Base64;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Writes the messages of the launcher or of an agent to the login between them, with a heartbeat each second. One srun
 * gives its input to all its agents and mixes their output, keeping whole only lines of up to 1 KiB. So a message is cut
 * into short lines, each of which names the agent that it is for or from:
 *
 * <pre>@verba ADDRESS BASE64+   more follows
 * &#64;verba ADDRESS BASE64.   the end</pre>
 */
final class AgentWriter {
    static final String MARK = "@verba ";

    /** The address of every agent on the line. */
    static final String ALL = "*";

    static final char MORE = '+';
    static final char LAST = '.';
    private static final int LINE_CHARS = 640;

    /** {@code written} is released once it has left this process. */
    private record Item(
            String address, AgentMessage message, @Nullable Semaphore written) {}

    private final String heartbeatAddress;

    /** Bounded by the job: a window of output, and a few messages for each rank, request and class. */
    private final BlockingQueue<Item> outbox = new LinkedBlockingQueue<>();

    private volatile boolean hungUp;

    AgentWriter(String heartbeatAddress) {
        this.heartbeatAddress = heartbeatAddress;
    }

    /** Begins to write. Until then, messages are kept. */
    void open(OutputStream out) {
        LightThreads.start("verba-line", () -> write(new BufferedOutputStream(out)));
    }

    /** Never waits, so a host that is cut off holds up no one. Safe for any thread. */
    void send(String address, AgentMessage message) {
        send(address, message, null);
    }

    void send(String address, AgentMessage message, @Nullable Semaphore written) {
        if (!hungUp) {
            outbox.add(new Item(address, message, written));
        } else if (written != null) {
            written.release();
        }
    }

    /** Drops what is unsent, and gives the other end its end of file. */
    void hangUp() {
        hungUp = true;
        outbox.clear();
        outbox.add(heartbeat());
    }

    private Item heartbeat() {
        return new Item(heartbeatAddress, new AgentMessage(AgentMessage.Kind.HEARTBEAT), null);
    }

    @SuppressWarnings({"EmptyCatch", "ThreadPriorityCheck"}) // the reader finds a broken line, and says why
    private void write(OutputStream out) {
        try (out) {
            out.write('\n'); // A login script may have left a line unfinished.
            for (Item next = heartbeat(); !hungUp; ) {
                writeLines(next, out);
                if (next.written != null || outbox.isEmpty()) {
                    out.flush();
                }
                if (next.written != null) {
                    next.written.release();
                }
                Thread.yield(); // Other lines need the carrier too.
                Item waiting = outbox.poll(1, TimeUnit.SECONDS);
                next = waiting != null ? waiting : heartbeat();
            }
        } catch (IOException | InterruptedException _) {
        }
    }

    private static void writeLines(Item item, OutputStream out) throws IOException {
        byte[] start = (MARK + item.address + " ").getBytes(US_ASCII);
        byte[] text = Base64.getEncoder().encode(item.message.written());
        for (int at = 0; at < text.length; at += LINE_CHARS) {
            out.write(start);
            out.write(text, at, Math.min(LINE_CHARS, text.length - at));
            out.write(at + LINE_CHARS < text.length ? MORE : LAST);
            out.write('\n');
        }
    }
}
