package dev.verba.transport.rdma;

import static dev.verba.transport.rdma.verbs.Ibv.IBV_ACCESS_LOCAL_WRITE;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_ACCESS_RELAXED_ORDERING;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_ACCESS_REMOTE_READ;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_ACCESS_REMOTE_WRITE;

import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.transport.TransportContext;
import dev.verba.transport.rdma.verbs.Device;
import dev.verba.transport.rdma.verbs.ProtectionDomain;
import dev.verba.transport.rdma.verbs.QueuePair;
import dev.verba.transport.rdma.verbs.QueuePairChange.Initialize;
import dev.verba.transport.rdma.verbs.SharedReceiveQueue;
import dev.verba.transport.rdma.verbs.Verbs;
import dev.verba.transport.rdma.verbs.VerbsException;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What all of a rank's links share on one port, and the making of their queue pairs. */
final class Card implements AutoCloseable {
    private static final int WANTED_INLINE_BYTES = 256;
    private static final int MOST_LINKS_IN_FIRST_QUEUE = 64;

    // Without a shared receive queue memory grows with the peers, so only the first get many buffers:
    // those that a shared queue would have had.
    private static final int EARLY_LINK_RECEIVES = 16;
    private static final int LATE_LINK_RECEIVES = 4;
    private static final int LATE_LINK_SENDS = 16;

    /** A transfer takes a slot or two on each lane. */
    private static final int TRANSFER_LANE_SENDS = 32;

    /** What only a card that carries frames needs. */
    private record ForFrames(
            @Nullable SharedReceiveQueue sharedQueue,
            @Nullable ReceiveBuffers sharedReceives,
            SendBuffers sendBuffers) {}

    /** Whether the device has reported a fault that it does not recover from. */
    volatile boolean broken;

    /** Whether the last that was heard of the port is that it is down. */
    volatile boolean down;

    private final int index;
    private final LocalPort port;
    private final MemoryBudget budget;
    private final Teardown teardown;
    private final Diagnostics diagnostics;
    private final Device device;
    private final ProtectionDomain domain;
    private final int ordering;
    private final int sharedReceiveCount;
    private final CompletionQueues completions;
    private final RegistrationCache cache;
    private final Nonce nonce;
    private final LinkTable links = new LinkTable();
    private final int peers;
    private final AtomicInteger lastLinkId = new AtomicInteger(WorkId.NO_LINK);
    private volatile @Nullable ForFrames forFrames;

    /**
     * Opens a rank's card with this index. The first is made ready for frames at once, and the others when a link needs that.
     */
    static Card open(Verbs verbs, int index, LocalPort port, MemoryBudget budget, TransportContext context)
            throws VerbsException {
        Teardown teardown = new Teardown();
        try {
            Card card = new Card(verbs, index, port, budget, context, teardown);
            if (index == 0) {
                var _ = card.readyForFrames();
            }
            return card;
        } catch (VerbsException e) {
            teardown.close();
            throw e;
        }
    }

    private Card(
            Verbs verbs, int index, LocalPort port, MemoryBudget budget, TransportContext context, Teardown teardown)
            throws VerbsException {
        this.index = index;
        this.port = port;
        this.budget = budget;
        this.teardown = teardown;
        diagnostics = context.diagnostics();
        ordering = context.params().get(RdmaParams.RELAXED_ORDERING) ? IBV_ACCESS_RELAXED_ORDERING : 0;
        device = verbs.open(port.name().device());
        teardown.add(device::close);
        domain = device.allocateDomain();
        teardown.add(domain::close);

        int maxCompletions = port.device().maxCompletions();
        sharedReceiveCount =
                Math.min(budget.sharedReceives(), Math.min(port.device().maxSharedReceives(), maxCompletions / 2));
        peers = Math.max(1, context.bootstrap().size() - 1);
        completions = new CompletionQueues(
                device, maxCompletions, sharedReceiveCount, Math.min(peers, MOST_LINKS_IN_FIRST_QUEUE));
        teardown.add(completions::close);

        long cacheBytes =
                RdmaParams.cacheBytes(context.params(), context.bootstrap().hostRanks().length);
        cache = new RegistrationCache(domain, cacheBytes, budget.userBytes(), ordering, diagnostics);
        teardown.add(cache::close);
        nonce = new Nonce(domain);
        teardown.add(nonce::close);
    }

    private synchronized ForFrames readyForFrames() throws VerbsException {
        ForFrames ready = forFrames;
        if (ready != null) {
            return ready;
        }
        Teardown parts = new Teardown();
        try {
            SharedReceiveQueue sharedQueue = null;
            ReceiveBuffers sharedReceives = null;
            if (sharedReceiveCount > 0) {
                PinnedMemory memory = allocateReceives(sharedReceiveCount, parts);
                sharedQueue = domain.createSharedReceiveQueue(sharedReceiveCount);
                parts.add(sharedQueue::close);
                sharedReceives = new ReceiveBuffers(sharedQueue, WorkId.NO_LINK, memory, budget.frameBytes());
                sharedReceives.postAll();
            }
            SendBuffers sendBuffers = new SendBuffers(domain, budget, ordering, diagnostics);
            parts.add(sendBuffers::close);
            ready = new ForFrames(sharedQueue, sharedReceives, sendBuffers);
        } catch (VerbsException e) {
            parts.close();
            throw e;
        }
        teardown.add(parts::close);
        forFrames = ready;
        return ready;
    }

    /** Makes a queue pair in its first usable state, with its receives posted if it is to carry frames. Any thread may call it. */
    Connection connect(boolean carriesFrames, Teardown linkTeardown) throws VerbsException {
        int id = lastLinkId.incrementAndGet();
        int deepest = Math.min(port.device().maxQueueDepth(), port.device().maxCompletions() / 4);
        // One slot is for the write that proves the path.
        int sendDepth = Math.min(budget.sendDepth(peers), Integer.highestOneBit(deepest - 1));
        if (!carriesFrames) {
            return newConnection(id, Math.min(sendDepth, TRANSFER_LANE_SENDS), null, 1, linkTeardown, _ -> null);
        }
        ForFrames frames = readyForFrames();
        if (frames.sharedQueue() != null) {
            return newConnection(id, sendDepth, frames.sharedQueue(), 0, linkTeardown, _ -> frames.sharedReceives());
        }
        boolean early = id <= budget.sharedReceives() / EARLY_LINK_RECEIVES;
        int count = Math.min(
                Math.min(deepest, budget.sharedReceives() / 2), early ? EARLY_LINK_RECEIVES : LATE_LINK_RECEIVES);
        PinnedMemory memory = allocateReceives(count, linkTeardown);
        Connection connection = newConnection(
                id,
                early ? sendDepth : Math.min(sendDepth, LATE_LINK_SENDS),
                null,
                count,
                linkTeardown,
                queuePair -> new ReceiveBuffers(queuePair, id, memory, budget.frameBytes()));
        Objects.requireNonNull(connection.receives()).postAll();
        return connection;
    }

    private PinnedMemory allocateReceives(int count, Teardown owner) throws VerbsException {
        PinnedMemory memory =
                PinnedMemory.allocate(domain, (long) count * budget.frameBytes(), IBV_ACCESS_LOCAL_WRITE | ordering);
        owner.add(memory::close);
        return memory;
    }

    private Connection newConnection(
            int id,
            int sendDepth,
            @Nullable SharedReceiveQueue sharedQueue,
            int receiveDepth,
            Teardown owner,
            Function<QueuePair, @Nullable ReceiveBuffers> receives)
            throws VerbsException {
        int entries = sendDepth + 1 + receiveDepth;
        CompletionQueues.Reader reader = completions.reserve(entries);
        owner.add(() -> completions.release(reader, entries));
        QueuePair queuePair = null;
        // No call tells how much a device can inline; it only refuses to make the queue pair.
        for (int inlineBytes = WANTED_INLINE_BYTES;
                queuePair == null;
                inlineBytes = inlineBytes > 32 ? inlineBytes / 2 : 0) {
            try {
                queuePair = domain.createQueuePair(reader.queue, sharedQueue, sendDepth + 1, receiveDepth, inlineBytes);
            } catch (VerbsException e) {
                if (inlineBytes == 0) {
                    throw e;
                }
            }
        }
        owner.add(queuePair::close);
        int access = IBV_ACCESS_REMOTE_READ | IBV_ACCESS_REMOTE_WRITE;
        queuePair.modify(new Initialize(port.name().number(), port.pkeyIndex(), access));
        return new Connection(id, queuePair, queuePair.number(), sendDepth, reader, receives.apply(queuePair));
    }

    int index() {
        return index;
    }

    LinkTable links() {
        return links;
    }

    LocalPort port() {
        return port;
    }

    MemoryBudget budget() {
        return budget;
    }

    Device device() {
        return device;
    }

    ProtectionDomain domain() {
        return domain;
    }

    @Nullable
    ReceiveBuffers sharedReceives() {
        ForFrames frames = forFrames;
        return frames == null ? null : frames.sharedReceives();
    }

    CompletionQueues completions() {
        return completions;
    }

    /** {@return null until the card is to carry frames} */
    @Nullable
    SendBuffers sendBuffers() {
        ForFrames frames = forFrames;
        return frames == null ? null : frames.sendBuffers();
    }

    RegistrationCache cache() {
        return cache;
    }

    Nonce nonce() {
        return nonce;
    }

    /** Call when every queue pair is closed. */
    @Override
    public void close() {
        teardown.close();
    }
}
