package dev.verba.transport.rdma;

import static dev.verba.transport.rdma.verbs.Ibv.IBV_ACCESS_LOCAL_WRITE;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_ACCESS_RELAXED_ORDERING;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_ACCESS_REMOTE_READ;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_ACCESS_REMOTE_WRITE;

import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.os.Errno;
import dev.verba.engine.transport.TransportContext;
import dev.verba.transport.rdma.verbs.Device;
import dev.verba.transport.rdma.verbs.ProtectionDomain;
import dev.verba.transport.rdma.verbs.QueuePair;
import dev.verba.transport.rdma.verbs.QueuePairChange.Initialize;
import dev.verba.transport.rdma.verbs.SharedReceiveQueue;
import dev.verba.transport.rdma.verbs.Verbs;
import dev.verba.transport.rdma.verbs.VerbsException;
import java.util.concurrent.atomic.AtomicInteger;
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

    /** Among more links than these a window is small, and a deep send queue would only pin memory. */
    private static final int DEEP_LINKS = 256;

    /** A transfer takes a slot or two on each lane. */
    private static final int TRANSFER_LANE_SENDS = 32;

    /** What only a card that carries frames needs. */
    private record ForFrames(@Nullable SharedReceives shared, SendBuffers sendBuffers) {}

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
    private final int mostSharedReceives;
    private final CompletionQueues completions;
    private final RegistrationCache cache;
    private final Nonce nonce;
    private final LinkTable links = new LinkTable();
    private final int peers;
    private final int mostQueuePairs;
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

        mostQueuePairs = device.maxQueuePairs();
        int maxCompletions = port.device().maxCompletions();
        mostSharedReceives =
                Math.min(budget.mostSharedReceives(), Math.min(port.device().maxSharedReceives(), maxCompletions / 2));
        peers = Math.max(1, context.bootstrap().size() - 1);
        completions = new CompletionQueues(
                device, maxCompletions, mostSharedReceives, Math.min(peers, MOST_LINKS_IN_FIRST_QUEUE));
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
            SharedReceives shared = null;
            if (mostSharedReceives > 0) {
                int first = Math.min(budget.sharedReceives(), mostSharedReceives);
                shared = new SharedReceives(domain, receiveAccess(), budget.frameBytes(), first, mostSharedReceives);
                parts.add(shared::close);
            }
            SendBuffers sendBuffers = new SendBuffers(domain, budget, ordering, diagnostics);
            parts.add(sendBuffers::close);
            ready = new ForFrames(shared, sendBuffers);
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
            return newConnection(id, Math.min(sendDepth, TRANSFER_LANE_SENDS), null, 1, linkTeardown);
        }
        SharedReceives shared = readyForFrames().shared();
        if (shared != null) {
            ReceiveWindows.Window window = shared.admit();
            linkTeardown.add(window::close);
            int depth = links.count() < DEEP_LINKS ? sendDepth : Math.min(sendDepth, LATE_LINK_SENDS);
            return newConnection(id, depth, shared.queue(), 0, linkTeardown).receivingIn(shared.buffers(), window);
        }
        boolean early = id <= budget.sharedReceives() / EARLY_LINK_RECEIVES;
        int count = Math.min(
                Math.min(deepest, budget.sharedReceives() / 2), early ? EARLY_LINK_RECEIVES : LATE_LINK_RECEIVES);
        PinnedMemory memory = PinnedMemory.allocate(domain, (long) count * budget.frameBytes(), receiveAccess());
        linkTeardown.add(memory::close);
        Connection connection =
                newConnection(id, early ? sendDepth : Math.min(sendDepth, LATE_LINK_SENDS), null, count, linkTeardown);
        ReceiveBuffers own = new ReceiveBuffers(connection.queuePair(), id, budget.frameBytes(), count, count);
        own.add(memory);
        return connection.receivingIn(own, new ReceiveWindows(own.usable(), 0).open(own.usable()));
    }

    private int receiveAccess() {
        return IBV_ACCESS_LOCAL_WRITE | ordering;
    }

    private Connection newConnection(
            int id, int sendDepth, @Nullable SharedReceiveQueue sharedQueue, int receiveDepth, Teardown owner)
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
                    throw e.errno() == Errno.ENOMEM && budget.limitBytes() == Verbs.UNLIMITED ? outOfQueuePairs() : e;
                }
            }
        }
        owner.add(queuePair::close);
        int access = IBV_ACCESS_REMOTE_READ | IBV_ACCESS_REMOTE_WRITE;
        queuePair.modify(new Initialize(port.name().number(), port.pkeyIndex(), access));
        return new Connection(id, queuePair, queuePair.number(), sendDepth, reader, null, null);
    }

    private VerbsException outOfQueuePairs() {
        return new VerbsException(
                "ibv_create_qp",
                Errno.ENOMEM,
                "this rank has " + links.count() + " queue pairs, and the card allows " + mostQueuePairs
                        + " (max_qp) to all of the host's ranks; talk to fewer peers, or put fewer ranks on a host");
    }

    /** {@return how many queue pairs the device allows to all processes together} */
    int mostQueuePairs() {
        return mostQueuePairs;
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
        return frames == null || frames.shared() == null
                ? null
                : frames.shared().buffers();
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
