package dev.verba.launcher.remote;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/** Reads what an {@link AgentWriter} has written, and skips whatever else a login script or a prolog prints. */
final class AgentReader {
    /** Ends the line in which the shell of a Slurm task gives the exit status of its agent. */
    static final char EXITED = '!';

    private static final int MAX_MESSAGE_CHARS = 512 << 20;

    record Received(String address, AgentMessage message) {}

    private final BufferedReader in;
    private final Predicate<String> wanted;
    private final Map<String, StringBuilder> begun = new HashMap<>();

    /** A line with an address that is not wanted still shows that the writer lives, and so is read as a heartbeat. */
    AgentReader(InputStream in, Predicate<String> wanted) {
        this.in = new BufferedReader(new InputStreamReader(in, ISO_8859_1));
        this.wanted = wanted;
    }

    Received receive() throws IOException {
        for (String line; (line = in.readLine()) != null; ) {
            int space = line.indexOf(' ', AgentWriter.MARK.length());
            int end = line.length() - 1;
            if (!line.startsWith(AgentWriter.MARK) || space < 0 || space == end) {
                continue;
            }
            String address = line.substring(AgentWriter.MARK.length(), space);
            if (!wanted.test(address)) {
                return new Received(address, new AgentMessage(AgentMessage.Kind.HEARTBEAT));
            } else if (line.charAt(end) == EXITED) {
                AgentMessage gone = new AgentMessage(AgentMessage.Kind.GONE).with(line.substring(space + 1, end));
                return new Received(address, new AgentMessage(gone.written()));
            }
            StringBuilder text = begun.computeIfAbsent(address, _ -> new StringBuilder());
            if (text.append(line, space + 1, end).length() > MAX_MESSAGE_CHARS) {
                throw new IOException("a message has no end");
            } else if (line.charAt(end) == AgentWriter.LAST) {
                begun.remove(address);
                return new Received(
                        address, new AgentMessage(Base64.getDecoder().decode(text.toString())));
            }
        }
        throw new EOFException();
    }
}
