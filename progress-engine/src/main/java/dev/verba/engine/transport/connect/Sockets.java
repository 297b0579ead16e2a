package dev.verba.engine.transport.connect;

import dev.verba.engine.os.Descriptors;
import java.io.IOException;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;

/** Opens what takes file descriptors, and says so if they have run out. */
final class Sockets {
    private interface Opener<T> {
        T open() throws IOException;
    }

    private Sockets() {}

    static Selector openSelector() throws IOException {
        return open(Selector::open);
    }

    static SocketChannel openSocket() throws IOException {
        return open(SocketChannel::open);
    }

    static ServerSocketChannel openServer() throws IOException {
        return open(ServerSocketChannel::open);
    }

    private static <T> T open(Opener<T> opener) throws IOException {
        try {
            return opener.open();
        } catch (IOException e) {
            throw Descriptors.explain(e);
        }
    }
}
