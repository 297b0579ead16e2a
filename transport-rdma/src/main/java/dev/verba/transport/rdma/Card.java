package dev.verba.transport.rdma;

import static dev.verba.transport.rdma.verbs.Ibv.IBV_ACCESS_LOCAL_WRITE;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_ACCESS_REMOTE_READ;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_ACCESS_REMOTE_WRITE;

import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.TransportUnavailableException;
import dev.verba.transport.rdma.verbs.Device;
import dev.verba.transport.rdma.verbs.ProtectionDomain;
import dev.verba.transport.rdma.verbs.QueuePair;
import dev.verba.transport.rdma.verbs.QueuePairChange.Initialize;
import dev.verba.transport.rdma.verbs.SharedReceiveQueue;
import dev.verba.transport.rdma.verbs.Verbs;
import dev.verba.transport.rdma.verbs.VerbsException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** What all of a rank's links share on its device, and the making of their queue pairs. */
final class Card implements AutoCloseable {
    private static final int WANTED_INLINE_BYTES = 256;
    private static final int MOST_LINKS_IN_FIRST_QUEUE = 64;

    // Without a shared receive queue memory grows with the peers, so only the first get many buffers:
    // those that a shared queue would have had.
    private static final int EARLY_LINK_RECEIVES = 16;
    private static final int LATE_LINK_RECEIVES = 4;
    private static final int LATE_LINK_SENDS = 16;

    private final LocalPort port;
    private final MemoryBudget budget;
    private final Teardown teardown;
    private final Device device;
    private final ProtectionDomain domain;
    private final @Nullable SharedReceiveQueue sharedQueue;
    private final @Nullable ReceiveBuffers sharedReceives;
    private final CompletionQueues completions;
    private final SendBuffers sendBuffers;
    private final RegistrationCache cache;
    private final Nonce nonce;
    private final int peers;
    private final AtomicInteger lastLinkId = new AtomicInteger(WorkId.NO_LINK);

    static Card open(Verbs verbs, TransportContext context) throws TransportUnavailableException {
        LocalPort port = new PortFinder(verbs, context.params()).find();
        MemoryBudget budget = MemoryBudget.within(verbs.lockedMemoryLimit(), context.params());
        Teardown teardown = new Teardown();
        try {
            return new Card(verbs, port, budget, context, teardown);
        } catch (VerbsException e) {
            teardown.close();
            throw TransportUnavailableException.broken(port.name() + ": " + budget.explain(e));
        }
    }

    private Card(Verbs verbs, LocalPort port, MemoryBudget budget, TransportContext context, Teardown teardown)
            throws VerbsException {
        this.port = port;
        this.budget = budget;
        this.teardown = teardown;
        device = verbs.open(port.name().device());
        teardown.add(device::close);
        domain = device.allocateDomain();
        teardown.add(domain::close);

        int maxCompletions = port.device().maxCompletions();
        int receives =
                Math.min(budget.sharedReceives(), Math.min(port.device().maxSharedReceives(), maxCompletions / 2));
        if (receives == 0) {
            sharedQueue = null;
            sharedReceives = null;
        } else {
            PinnedMemory memory = allocateReceives(receives, teardown);
            sharedQueue = domain.createSharedReceiveQueue(receives);
            teardown.add(sharedQueue::close);
            sharedReceives = new ReceiveBuffers(sharedQueue, WorkId.NO_LINK, memory, budget.frameBytes());
            sharedReceives.postAll();
        }
        peers = Math.max(1, context.bootstrap().size() - 1);
        completions =
                new CompletionQueues(device, maxCompletions, receives, Math.min(peers, MOST_LINKS_IN_FIRST_QUEUE));
        teardown.add(completions::close);

        sendBuffers = new SendBuffers(domain, budget, context.diagnostics());
        teardown.add(sendBuffers::close);
        long cacheBytes =
                RdmaParams.cacheBytes(context.params(), context.bootstrap().hostRanks().length);
        cache = new RegistrationCache(domain, cacheBytes, budget.userBytes(), context.diagnostics());
        teardown.add(cache::close);
        nonce = new Nonce(domain);
        teardown.add(nonce::close);
    }

    /** Makes a queue pair in its first usable state, with its receives posted. Any thread may call it. */
    Connection connect(Teardown linkTeardown) throws VerbsException {
        int id = lastLinkId.incrementAndGet();
        int deepest = Math.min(port.device().maxQueueDepth(), port.device().maxCompletions() / 4);
        // One slot is for the write that proves the path.
        int sendDepth = Math.min(budget.sendDepth(peers), Integer.highestOneBit(deepest - 1));
        ReceiveBuffers receives = sharedReceives;
        QueuePair queuePair;
        if (receives != null) {
            queuePair = createQueuePair(sendDepth + 1, 0, linkTeardown);
        } else {
            boolean early = id <= budget.sharedReceives() / EARLY_LINK_RECEIVES;
            int count = Math.min(
                    Math.min(deepest, budget.sharedReceives() / 2), early ? EARLY_LINK_RECEIVES : LATE_LINK_RECEIVES);
            sendDepth = early ? sendDepth : Math.min(sendDepth, LATE_LINK_SENDS);
            PinnedMemory memory = allocateReceives(count, linkTeardown);
            queuePair = createQueuePair(sendDepth + 1, count, linkTeardown);
            receives = new ReceiveBuffers(queuePair, id, memory, budget.frameBytes());
            receives.postAll();
        }
        return new Connection(id, queuePair, queuePair.number(), sendDepth, receives);
    }

    private PinnedMemory allocateReceives(int count, Teardown owner) throws VerbsException {
        PinnedMemory memory = PinnedMemory.allocate(domain, (long) count * budget.frameBytes(), IBV_ACCESS_LOCAL_WRITE);
        owner.add(memory::close);
        return memory;
    }

    private QueuePair createQueuePair(int sendDepth, int receiveDepth, Teardown owner) throws VerbsException {
        CompletionQueues.Reader reader = completions.reserve(sendDepth + receiveDepth);
        owner.add(() -> completions.release(reader, sendDepth + receiveDepth));
        QueuePair queuePair = null;
        // No call tells how much a device can inline; it only refuses to make the queue pair.
        for (int inlineBytes = WANTED_INLINE_BYTES;
                queuePair == null;
                inlineBytes = inlineBytes > 32 ? inlineBytes / 2 : 0) {
            try {
                queuePair = domain.createQueuePair(reader.queue, sharedQueue, sendDepth, receiveDepth, inlineBytes);
            } catch (VerbsException e) {
                if (inlineBytes == 0) {
                    throw e;
                }
            }
        }
        owner.add(queuePair::close);
        int access = IBV_ACCESS_REMOTE_READ | IBV_ACCESS_REMOTE_WRITE;
        queuePair.modify(new Initialize(port.name().number(), port.pkeyIndex(), access));
        return queuePair;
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
        return sharedReceives;
    }

    CompletionQueues completions() {
        return completions;
    }

    SendBuffers sendBuffers() {
        return sendBuffers;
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
