import dev.verba.engine.params.Params;
import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.LinkFailure;
import dev.verba.engine.transport.LinkLimits;
import dev.verba.engine.transport.Negotiation;
import dev.verba.engine.transport.SocketTransport;
import dev.verba.engine.transport.Transport;
import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.TransportProvider;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A small transport from outside the library: each frame goes over the set-up socket, behind its length. */
public final class Pigeon implements TransportProvider {
    private static final LinkLimits LIMITS = new LinkLimits(4096, 4096, 4096);
    private static final int HEADER_BYTES = Long.BYTES;

    @Override
    public String name() {
        return "pigeon";
    }

    @Override
    public List<String> aliases() {
        return List.of("dove");
    }

    @Override
    public int priority() {
        return 150;
    }

    @Override
    public List<String> probe(Params params) {
        return List.of("one loft");
    }

    @Override
    public Transport open(TransportContext context) {
        return new Loft();
    }

    private static final class Loft implements SocketTransport {
        private final List<Route> routes = new CopyOnWriteArrayList<>();

        @Override
        public Link negotiate(int peer, Negotiation negotiation) throws IOException {
            SocketChannel socket = negotiation.takeSocket();
            socket.configureBlocking(false);
            Route route = new Route(peer, socket);
            routes.add(route);
            return route;
        }

        @Override
        public int poll(FrameSink sink) {
            int work = 0;
            for (Route route : routes) {
                work += route.poll(sink);
            }
            return work;
        }

        @Override
        public void close() {
            routes.forEach(Route::close);
        }
    }

    private static final class Route implements Link {
        private final int peer;
        private final SocketChannel socket;
        private final ByteBuffer out = ByteBuffer.allocateDirect(HEADER_BYTES + LIMITS.maxFrameBytes());
        private final ByteBuffer in = ByteBuffer.allocateDirect(out.capacity());
        private final long outAddress = MemorySegment.ofBuffer(out).address();
        private final long inAddress = MemorySegment.ofBuffer(in).address();
        private int claimedBytes;

        Route(int peer, SocketChannel socket) {
            this.peer = peer;
            this.socket = socket;
            out.limit(0);
            in.limit(HEADER_BYTES);
        }

        @Override
        public String transportName() {
            return "pigeon";
        }

        @Override
        public LinkLimits limits() {
            return LIMITS;
        }

        @Override
        public long claim(int bytes) {
            claimedBytes = bytes;
            return isFlushed() ? outAddress + HEADER_BYTES : FULL;
        }

        @Override
        public void commit() {
            out.clear().limit(HEADER_BYTES + claimedBytes).putLong(0, claimedBytes);
            send();
        }

        private int send() {
            try {
                return socket.write(out);
            } catch (IOException e) {
                return 0; // The next read reports it.
            }
        }

        @Override
        public boolean isFlushed() {
            return !out.hasRemaining();
        }

        int poll(FrameSink sink) {
            if (!socket.isOpen()) {
                return 0;
            }
            int sent = send();
            int read = receive();
            if (read < 0) {
                close();
                sink.onLinkFailure(peer, new LinkFailure(true, "the socket has closed"));
            } else if (!in.hasRemaining() && in.limit() == HEADER_BYTES) {
                in.limit(HEADER_BYTES + (int) in.getLong(0));
            } else if (!in.hasRemaining()) {
                int bytes = in.limit() - HEADER_BYTES;
                in.clear().limit(HEADER_BYTES);
                sink.onFrame(peer, inAddress + HEADER_BYTES, bytes);
            }
            return sent == 0 && read == 0 ? 0 : 1;
        }

        private int receive() {
            try {
                return socket.read(in);
            } catch (IOException e) {
                return -1;
            }
        }

        void close() {
            try {
                socket.close();
            } catch (IOException e) {
                // Nothing is left to do.
            }
        }
    }
}
