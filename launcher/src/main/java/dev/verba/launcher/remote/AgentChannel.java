package dev.verba.launcher.remote;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.HexFormat;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/**
 * Carries messages between the launcher and an agent, over the agent's standard input and output, with a heartbeat each
 * second. A message is a line of text, since srun passes on only whole lines: its length in eight hexadecimal digits,
 * then Base64.
 */
final class AgentChannel {
    /** What the agent says first. A login script may have printed anything before it. */
    static final String GREETING = "Verba agent, protocol 1";

    static final int MAX_MESSAGE_BYTES = 48 << 20;
    private static final int LENGTH_DIGITS = 8;

    private final InputStream in;
    private final OutputStream out;

    /** Bounded by the job: a few pieces for each stream, and one message for each rank, request and class. */
    private final BlockingQueue<AgentMessage> outbox = new LinkedBlockingQueue<>();

    private final Thread writer = new Thread(this::write, "verba-line");

    AgentChannel(InputStream in, OutputStream out) {
        this.in = in;
        this.out = new BufferedOutputStream(out);
        writer.setDaemon(true);
    }

    /** Begins to write. Until then, messages are kept. */
    void open() {
        writer.start();
    }

    /** Never waits, so a host that is cut off holds up no one. Safe for any thread. */
    void send(AgentMessage message) {
        outbox.add(message);
    }

    /** Drops what is unsent, and gives the other end its end of file. */
    void hangUp() {
        writer.interrupt();
    }

    AgentMessage receive() throws IOException {
        int length = HexFormat.fromHexDigits(new String(read(LENGTH_DIGITS), US_ASCII));
        if (length < 1 || length > MAX_MESSAGE_BYTES / 3 * 4) {
            throw new IOException("a message claims " + length + " bytes");
        }
        AgentMessage message = new AgentMessage(Base64.getDecoder().decode(read(length)));
        read(1);
        return message;
    }

    private byte[] read(int count) throws IOException {
        byte[] bytes = in.readNBytes(count);
        if (bytes.length < count) {
            throw new EOFException();
        }
        return bytes;
    }

    @SuppressWarnings({"EmptyCatch", "ByteBufferBackingArray"}) // the reader finds a broken line, and says why
    private void write() {
        try (out) {
            while (true) {
                AgentMessage next = outbox.poll(1, TimeUnit.SECONDS);
                ByteBuffer text = Base64.getEncoder()
                        .encode((next != null ? next : new AgentMessage(AgentMessage.Kind.HEARTBEAT)).written());
                out.write(HexFormat.of().toHexDigits(text.limit()).getBytes(US_ASCII));
                out.write(text.array(), 0, text.limit());
                out.write('\n');
                if (outbox.isEmpty()) {
                    out.flush();
                }
            }
        } catch (IOException | InterruptedException _) {
        }
    }
}
