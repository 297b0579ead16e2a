package dev.verba.engine.joined;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;

/** A message between the ranks of a joined job, being written: a kind, then ints and counted bytes. */
final class ControlNote {
    /** Each with what follows it. */
    enum Kind {
        /** To rank 0: rank, size, milliseconds left to wait, host, and where it listens if the job outlives its ranks. */
        HELLO,
        ADMITTED,
        /** Why. */
        REFUSED,
        /** The job's name and nonce, and each rank's host and where it listens. */
        WELCOME,
        /** For each of some ranks: its number, and the keys and values that it has put since its last fence. */
        FENCE,
        /** The rank at fault, the status and the message. */
        ABORT,
        /** The rank, and the evidence. */
        DEAD,
        /** The sender is past its last fence, and its socket may close. */
        GOODBYE
    }

    private final ByteArrayOutputStream written = new ByteArrayOutputStream();

    ControlNote(Kind kind) {
        written.write(kind.ordinal());
    }

    ControlNote with(int number) {
        written.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(number).array());
        return this;
    }

    ControlNote with(byte[] bytes) {
        with(bytes.length).written.writeBytes(bytes);
        return this;
    }

    ControlNote with(String text) {
        return with(text.getBytes(UTF_8));
    }

    byte[] bytes() {
        return written.toByteArray();
    }

    static Kind kind(ByteBuffer note) {
        return Kind.values()[note.get()];
    }

    static byte[] bytes(ByteBuffer note) {
        byte[] bytes = new byte[note.getInt()];
        note.get(bytes);
        return bytes;
    }

    static String text(ByteBuffer note) {
        return new String(bytes(note), UTF_8);
    }
}
