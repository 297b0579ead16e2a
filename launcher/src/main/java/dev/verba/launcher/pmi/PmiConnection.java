package dev.verba.launcher.pmi;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.verba.engine.bootstrap.pmi.PmiMessage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;

/** One connection to the launcher. Until its greeting proves it a rank's, nothing more is read from it. */
final class PmiConnection implements Consumer<PmiMessage> {
    private static final int FIRST_BUFFER_BYTES = 2048;

    private final SelectionKey key;
    private final SocketChannel channel;
    private ByteBuffer input;
    private ByteBuffer output = ByteBuffer.allocate(0);
    private int rank = -1;

    PmiConnection(SelectionKey key, int greetingBytes) {
        this.key = key;
        this.channel = (SocketChannel) key.channel();
        this.input = ByteBuffer.allocate(greetingBytes);
    }

    synchronized boolean isStranger() {
        return rank < 0 && channel.isOpen();
    }

    /**
     * Does what the socket is ready for. A peer that breaks the protocol is dropped.
     *
     * @param rankOfGreeting gives -1 for a wrong greeting
     */
    synchronized void proceed(ToIntFunction<byte[]> rankOfGreeting, PmiHandler service) {
        try {
            if (output.hasRemaining()) {
                flush();
            } else if (channel.read(input) < 0) {
                close();
            } else if (rank >= 0) {
                serveLine(service);
            } else if (!input.hasRemaining()) {
                rank = rankOfGreeting.applyAsInt(input.array());
                input = ByteBuffer.allocate(FIRST_BUFFER_BYTES);
                if (rank < 0) {
                    close();
                }
            }
        } catch (IOException | IllegalArgumentException e) {
            close();
        }
    }

    /** Sends an answer, from any thread. If the rank has died, its exit will say so. */
    @Override
    public synchronized void accept(PmiMessage answer) {
        output = ByteBuffer.wrap(answer.bytes());
        try {
            flush();
            if (output.hasRemaining()) {
                key.selector().wakeup();
            }
        } catch (IOException | CancelledKeyException e) {
            close();
        }
    }

    void close() {
        try {
            channel.close();
        } catch (IOException e) {
            key.cancel();
        }
    }

    private void flush() throws IOException {
        channel.write(output);
        key.interestOps(output.hasRemaining() ? SelectionKey.OP_WRITE : SelectionKey.OP_READ);
    }

    /** A rank waits for each answer, so a newline can only be the last byte. */
    private void serveLine(PmiHandler service) {
        int length = input.position();
        if (length > 0 && input.get(length - 1) == '\n') {
            input.clear();
            service.serve(rank, PmiMessage.parse(new String(input.array(), 0, length - 1, US_ASCII)), this);
        } else if (length >= PmiMessage.MAX_LINE_BYTES) {
            close();
        } else if (!input.hasRemaining()) {
            input = ByteBuffer.allocate(2 * length).put(input.flip());
        }
    }
}
