package dev.verba.launcher.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** What the launcher and an agent tell each other: a kind, then fields that are read in the order of their writing. */
final class AgentMessage {
    /** The fields follow each name. An id stands for a rank, a stream or a request, and only on one line. */
    enum Kind {
        HEARTBEAT,
        /** From the agent: the host's count of each unit. */
        HARDWARE,
        /** To the agent: the host's name, the rules for signals, and the seconds of silence after which to give up. */
        WELCOME,
        /** To the agent: a world's name, its secret and its size. */
        WORLD,
        /** To the agent: a world's name, and the path and bytes of a class that was compiled for it. */
        CLASS_FILE,
        /** To the agent: a {@link LaunchBatch}. */
        START,
        /** From the agent: a rank's id and its status. */
        EXITED,
        /** From the agent: a rank's id and why it could not be started. */
        NOT_STARTED,
        /** From the agent: a world's name, and a number of ranks, each with a PMI line that the agent has dealt with. */
        NOTICES,
        /** To the agents: a world's name, and the PMI line that ends its barrier. */
        FENCED,
        /** From the agent: a world's name, a rank and the key that it wants. */
        FETCH,
        /** To the agents: a world's name, a key and the PMI line with its value. */
        VALUE,
        /** From the agent: a world's name, a request's id, the rank and a PMI line. */
        REQUEST,
        /** To the agent: a request's id and a PMI line. */
        ANSWER,
        /** A stream's id and its next bytes, or none at its end; and whether they go on with a line. */
        DATA,
        /** The bytes taken from each of the two windows, and the stream, if any, whose line has thus begun. */
        TAKEN,
        /** A signal's name: to the agent for its ranks, or from the agent that has got it. */
        SIGNAL,
        /** To the agent: the name of a world that is over. */
        RELEASE,
        /** To the agent: end every rank. */
        END,
        /** From the agent: no rank and no file is left. */
        ENDED,
        /** From the agent: all output has been sent. */
        DRAINED,
        /** From the agent's shell: its exit status. */
        GONE
    }

    private static final List<Kind> KINDS = List.of(Kind.values());

    private ByteBuffer buffer;

    AgentMessage(Kind kind) {
        buffer = ByteBuffer.allocate(64).put((byte) kind.ordinal());
    }

    /** For reading. What is cut short throws an unchecked exception. */
    AgentMessage(byte[] bytes) {
        buffer = ByteBuffer.wrap(bytes).position(1);
    }

    Kind kind() {
        return KINDS.get(buffer.get(0));
    }

    /** {@return all that has been written} */
    byte[] written() {
        byte[] bytes = new byte[buffer.position()];
        buffer.get(0, bytes);
        return bytes;
    }

    AgentMessage with(int number) {
        room(Integer.BYTES).putInt(number);
        return this;
    }

    AgentMessage with(boolean flag) {
        return with(flag ? 1 : 0);
    }

    AgentMessage with(byte[] bytes, int length) {
        with(length).room(length).put(bytes, 0, length);
        return this;
    }

    AgentMessage with(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return with(bytes, bytes.length);
    }

    AgentMessage with(Collection<String> texts) {
        with(texts.size());
        for (String text : texts) {
            with(text);
        }
        return this;
    }

    int number() {
        return buffer.getInt();
    }

    boolean flag() {
        return number() != 0;
    }

    byte[] bytes() {
        int length = number();
        if (length > buffer.remaining()) {
            throw new IllegalArgumentException("a field is longer than its message");
        }
        byte[] bytes = new byte[length];
        buffer.get(bytes);
        return bytes;
    }

    String text() {
        return new String(bytes(), UTF_8);
    }

    List<String> texts() {
        List<String> texts = new ArrayList<>();
        for (int left = number(); left > 0; left--) {
            texts.add(text());
        }
        return texts;
    }

    private ByteBuffer room(int bytes) {
        if (buffer.remaining() < bytes) {
            buffer = ByteBuffer.allocate(2 * buffer.capacity() + bytes).put(buffer.flip());
        }
        return buffer;
    }
}
