package dev.verba.hwtests.device;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.verba.datatype.memory.NativeMemory;
import dev.verba.engine.bootstrap.threads.ThreadJob;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.params.Params;
import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.LinkFailure;
import dev.verba.engine.transport.Negotiation;
import dev.verba.engine.transport.SocketTransport;
import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.TransportUnavailableException;
import dev.verba.transport.rdma.RdmaProvider;
import dev.verba.transport.rdma.verbs.Verbs;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;

/** One end of a link through this host's real device. Counts what arrives, without allocating. */
final class End implements FrameSink, AutoCloseable {
    final SocketTransport transport;
    Link link;
    LinkFailure failure;
    int received;
    int sent;

    private final BlockingQueue<byte[]> inbox = new LinkedBlockingQueue<>();

    End(Verbs verbs, Map<String, String> params) throws TransportUnavailableException {
        Diagnostics diagnostics = new Diagnostics(0, System.err::println);
        transport = new RdmaProvider(verbs)
                .open(new TransportContext(new ThreadJob(2).bootstrap(0), Params.of(params), diagnostics));
    }

    void connect(End peer) throws Exception {
        FutureTask<Link> theirs = new FutureTask<>(() -> peer.negotiateWith(this));
        new Thread(theirs).start();
        link = negotiateWith(peer);
        peer.link = theirs.get();
    }

    private Link negotiateWith(End peer) throws Exception {
        return transport.negotiate(1, new Negotiation() {
            @Override
            public byte[] exchange(byte[] message) throws IOException {
                peer.inbox.add(message);
                try {
                    return inbox.take();
                } catch (InterruptedException e) {
                    throw new IOException(e);
                }
            }

            @Override
            public SocketChannel takeSocket() {
                throw new AssertionError("RDMA has no use for the socket");
            }
        });
    }

    boolean trySend(int bytes) {
        long address = link.claim(bytes);
        if (address == Link.FULL) {
            return false;
        }
        NativeMemory.putInt(address + bytes - Integer.BYTES, sent++);
        link.commit();
        return true;
    }

    @SuppressWarnings("ThreadPriorityCheck") // SoftRoCE needs the processor to move anything.
    void poll() {
        if (transport.poll(this) == 0) {
            Thread.yield();
        }
        if (Thread.currentThread().isInterrupted()) {
            throw new AssertionError("out of time; the link's failure, if any: " + failure);
        }
    }

    @Override
    public void onFrame(int peer, long address, int bytes) {
        assertEquals(received++, NativeMemory.getInt(address + bytes - Integer.BYTES));
    }

    @Override
    public void onLinkFailure(int peer, LinkFailure failure) {
        this.failure = failure;
    }

    @Override
    public void close() {
        transport.close();
    }
}
