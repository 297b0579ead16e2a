package dev.verba.transport.rdma.strict;

import static dev.verba.transport.rdma.verbs.Ibv.IBV_ACCESS_LOCAL_WRITE;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_ACCESS_RELAXED_ORDERING;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_ACCESS_REMOTE_READ;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_ACCESS_REMOTE_WRITE;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_EVENT_QP_ACCESS_ERR;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_EVENT_QP_LAST_WQE_REACHED;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_QPS_ERR;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_QPS_INIT;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_QPS_RESET;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_QPS_RTR;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_QPS_RTS;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_SEND_INLINE;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_SEND_SIGNALED;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_WC_LOC_LEN_ERR;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_WC_LOC_PROT_ERR;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_WC_REM_ACCESS_ERR;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_WC_REM_INV_REQ_ERR;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_WC_RETRY_EXC_ERR;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_WC_RNR_RETRY_EXC_ERR;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_WC_SUCCESS;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_WC_WR_FLUSH_ERR;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_WR_RDMA_READ;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_WR_RDMA_WRITE;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_WR_SEND;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.verba.datatype.memory.NativeMemory;
import dev.verba.engine.os.Errno;
import dev.verba.transport.rdma.verbs.QueuePair;
import dev.verba.transport.rdma.verbs.QueuePairChange;
import dev.verba.transport.rdma.verbs.QueuePairChange.GlobalRoute;
import dev.verba.transport.rdma.verbs.QueuePairChange.Initialize;
import dev.verba.transport.rdma.verbs.QueuePairChange.ReadyToReceive;
import dev.verba.transport.rdma.verbs.QueuePairChange.ReadyToSend;
import dev.verba.transport.rdma.verbs.QueuePairChange.Stop;
import dev.verba.transport.rdma.verbs.VerbsException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;

/** A reliable connection whose send slots are freed only by polling a signalled completion. */
public final class StrictQueuePair implements QueuePair {
    /** In place of a completion's status, for a request that the card goes on trying. */
    private static final int NOT_YET = -1;

    /** The attributes that ibv_modify_qp(3) demands for each state, as the bits of {@code ibv_qp_attr_mask}. */
    private static final Map<Integer, Integer> MASKS =
            Map.of(IBV_QPS_INIT, 0x39, IBV_QPS_RTR, 0x129181, IBV_QPS_RTS, 0x12e01, IBV_QPS_ERR, 0x1);

    private record Request(
            long id,
            int opcode,
            boolean signalled,
            MemorySegment inline,
            long address,
            int bytes,
            int localKey,
            long peerAddress,
            int rkey,
            long position,
            long arrivalNanos) {}

    /** A peer's write that has been acknowledged, and is still on its way to memory. */
    private record Unplaced(long address, MemorySegment bytes) {}

    public Initialize initial;
    public ReadyToReceive receiving;
    public ReadyToSend sending;
    public long posted;
    public long signalled;

    /** As SoftRoCE can, it has stopped working on its requests, and says nothing until it is stopped. */
    public volatile boolean stalled;

    final StrictDomain domain;
    private final Host host;
    private final Fabric fabric;
    private final int number;
    private final StrictCompletionQueue completions;
    private final Receives receives;
    private final boolean ownReceives;
    private final int sendDepth;
    private final int inlineBytes;
    private final long pinnedBytes;
    private final Queue<Request> waiting = new ArrayDeque<>();
    private final List<Unplaced> unplaced = new ArrayList<>();
    private int state = IBV_QPS_RESET;
    private long freed;
    private long retryAtNanos;
    private long lastRefused;

    StrictQueuePair(
            StrictDomain domain,
            StrictCompletionQueue completions,
            Receives shared,
            int sendDepth,
            int receiveDepth,
            int inlineBytes)
            throws VerbsException {
        this.domain = domain;
        this.completions = completions;
        this.sendDepth = sendDepth;
        // A request takes whole blocks of 64 bytes, and the card reports the inline room that this leaves.
        int requestBytes = Math.ceilDiv(inlineBytes + 4, 64) * 64;
        this.inlineBytes = Math.min(requestBytes - 4, domain.adapter.inlineBytes);
        pinnedBytes = Host.queueBytes(sendDepth, requestBytes) + Receives.queueBytes(receiveDepth);
        domain.adapter.host.pin("ibv_create_qp", pinnedBytes);
        host = domain.adapter.host;
        fabric = host.fabric;
        number = fabric.nextNumber();
        ownReceives = shared == null;
        receives = ownReceives ? new Receives(domain, receiveDepth, false) : shared;
        receives.users++;
        completions.users++;
        domain.children++;
        domain.adapter.chip.queuePairs++;
        host.open.add(this);
        fabric.queuePairs.put(number, this);
    }

    @Override
    public int number() {
        return number;
    }

    @Override
    public int inlineBytes() {
        return inlineBytes;
    }

    @Override
    public void modify(QueuePairChange change) throws VerbsException {
        synchronized (fabric) {
            host.enter("ibv_modify_qp");
            Adapter adapter = domain.adapter;
            require(change instanceof Stop || change.state() == state + 1, "states out of order");
            require(change.mask() == MASKS.get(change.state()), "wrong attribute mask");
            switch (change) {
                case Initialize to -> {
                    require(to.port() == 1 && to.pkeyIndex() < adapter.pkeys.size(), "no such port or P_Key");
                    initial = to;
                }
                case ReadyToReceive to -> {
                    GlobalRoute global = to.route().global();
                    require(global != null || !adapter.profile.ethernet, "RoCE without a global route");
                    require(global == null || adapter.gids.get(global.gidIndex()) != null, "no GID at that index");
                    require(to.mtuBytes() <= adapter.mtuBytes, "over the active MTU");
                    require(to.readsServed() <= adapter.attributes.readsServed(), "over max_qp_rd_atom");
                    require(to.route().serviceLevel() >>> 4 == 0, "a service level has 4 bits");
                    require(global == null || global.trafficClass() >>> 8 == 0, "a traffic class has 8 bits");
                    require(to.rnrTimer() >>> 5 == 0, "the RNR timer is a code of 5 bits");
                    if (to.rnrTimer() == 0) {
                        fabric.note("the RNR timer's code 0 means 655 ms");
                    }
                    if (adapter.profile.ethernet && (!Paths.resolves(adapter, global) || adapter.lookUpsToLose-- > 0)) {
                        throw new VerbsException("ibv_modify_qp", Errno.ETIMEDOUT, "Connection timed out");
                    }
                    receiving = to;
                }
                case ReadyToSend to -> {
                    require(to.readsStarted() <= adapter.attributes.readsStarted(), "over max_qp_init_rd_atom");
                    require(to.sequence() >>> 24 == 0, "a sequence number has 24 bits");
                    require((to.retries() | to.rnrRetries()) >>> 3 == 0, "a retry count has 3 bits");
                    require(to.timeout() >>> 5 == 0, "the timeout is a code of 5 bits");
                    sending = to;
                }
                case Stop _ -> stop();
            }
            state = change.state();
        }
    }

    private void require(boolean condition, String mistake) throws VerbsException {
        fabric.require(condition, "ibv_modify_qp", mistake);
    }

    @Override
    public int postReceive(long id, long address, int bytes, int localKey) {
        return postReceives(new long[] {id}, new long[] {address}, bytes, new int[] {localKey});
    }

    @Override
    public int postReceives(long[] ids, long[] addresses, int bytes, int[] localKeys) {
        synchronized (fabric) {
            if (!ownReceives || state == IBV_QPS_RESET) {
                return refuse("receive posted to a queue pair that takes none");
            }
            int errno = receives.postReceives(ids, addresses, bytes, localKeys);
            if (state == IBV_QPS_ERR) {
                stop();
            }
            return errno;
        }
    }

    @Override
    public int postSend(
            long id, int opcode, int flags, long address, int bytes, int localKey, long peerAddress, int rkey) {
        synchronized (fabric) {
            fabric.charge(host);
            boolean inline = (flags & IBV_SEND_INLINE) != 0;
            boolean signal = (flags & IBV_SEND_SIGNALED) != 0;
            if (host.faults.strike("ibv_post_send")) {
                return Faults.EIO;
            } else if (opcode != IBV_WR_SEND && opcode != IBV_WR_RDMA_READ && opcode != IBV_WR_RDMA_WRITE) {
                return refuse("an operation that not every card has");
            } else if (state < IBV_QPS_RTS || !host.open.contains(this)) {
                return refuse("not ready to send");
            } else if (posted - freed == sendDepth) {
                return refuse("send queue full");
            } else if (inline && (bytes > inlineBytes || opcode == IBV_WR_RDMA_READ)) {
                return refuse("over the inline limit");
            }
            MemorySegment copy = inline
                    ? MemorySegment.ofArray(
                            NativeMemory.ALL.asSlice(address, bytes).toArray(JAVA_BYTE))
                    : null;
            waiting.add(new Request(
                    id,
                    opcode,
                    signal,
                    copy,
                    address,
                    bytes,
                    localKey,
                    peerAddress,
                    rkey,
                    ++posted,
                    arrivalOf(opcode, bytes)));
            signalled += signal ? 1 : 0;
            fabric.busy.add(this);
            fabric.run();
            return 0;
        }
    }

    /** {@return when a request that is posted now will have been carried} */
    private long arrivalOf(int opcode, int bytes) {
        Clock clock = fabric.clock;
        StrictQueuePair peer = receiving == null ? null : fabric.queuePairs.get(receiving.peerNumber());
        if (clock == null || peer == null) {
            return 0;
        }
        long nanos = opcode == IBV_WR_RDMA_READ
                ? clock.carry(peer.domain.adapter, domain.adapter, bytes, Clock.LATENCY_NANOS)
                : clock.carry(domain.adapter, peer.domain.adapter, bytes, 0);
        clock.at(nanos, this::wake);
        return nanos;
    }

    private void wake() {
        if (fabric.busy.contains(this)) {
            run();
        }
    }

    private int refuse(String mistake) {
        fabric.note(mistake);
        return Errno.ENOMEM;
    }

    /** Nobody polls while a link is being proved, so a first request does not lag. */
    boolean isNew() {
        return posted == 1;
    }

    void run() {
        if (state == IBV_QPS_ERR) {
            stop();
        }
        while (!waiting.isEmpty() && !stalled) {
            Clock clock = fabric.clock;
            if (clock != null && clock.now() < Math.max(waiting.element().arrivalNanos(), retryAtNanos)) {
                return;
            }
            int status = execute(waiting.element());
            if (status == NOT_YET) {
                return;
            }
            Request done = waiting.remove();
            if (clock != null && status == IBV_WC_SUCCESS && done.opcode() != IBV_WR_RDMA_READ) {
                clock.at(clock.now() + Clock.LATENCY_NANOS, () -> complete(done, status));
            } else {
                complete(done, status);
            }
            if (status != IBV_WC_SUCCESS) {
                stop();
            }
        }
        fabric.busy.remove(this);
    }

    private void complete(Request request, int status) {
        if (request.signalled() || status != IBV_WC_SUCCESS) {
            completions.add(new StrictCompletionQueue.Entry(
                    request.id(), false, status, number, 0, () -> freed = request.position()));
        }
    }

    private void completeReceive(int status, int bytes) {
        completions.add(new StrictCompletionQueue.Entry(
                receives.posted.remove().id(), true, status, number, bytes, () -> receives.usedSlots--));
    }

    private void stop() {
        placeWrites();
        if (state != IBV_QPS_ERR && !ownReceives) {
            domain.adapter.raise(IBV_EVENT_QP_LAST_WQE_REACHED, number, "last WQE reached");
        }
        state = IBV_QPS_ERR;
        while (!waiting.isEmpty()) {
            complete(waiting.remove(), IBV_WC_WR_FLUSH_ERR);
        }
        while (ownReceives && !receives.posted.isEmpty()) {
            completeReceive(IBV_WC_WR_FLUSH_ERR, 0);
        }
    }

    private int execute(Request request) {
        boolean read = request.opcode() == IBV_WR_RDMA_READ;
        int access = read ? IBV_ACCESS_LOCAL_WRITE : 0;
        if (host.faults.strike(Faults.COMPLETION)) {
            return IBV_WC_LOC_PROT_ERR;
        }
        if (request.inline() == null
                && !domain.allowsLocally(request.localKey(), request.address(), request.bytes(), access)) {
            return mistake(IBV_WC_LOC_PROT_ERR, "local memory not registered for this");
        }
        if (request.bytes() < 0 || request.bytes() > domain.adapter.maxMessageBytes) {
            return mistake(IBV_WC_LOC_LEN_ERR, "over max_msg_sz");
        }
        if (host.faults.strike(Faults.CUT_BEFORE)) {
            domain.adapter.cutCable();
        }
        StrictQueuePair peer = fabric.queuePairs.get(receiving.peerNumber());
        if (peer == null
                || peer.state == IBV_QPS_ERR
                || !Paths.leadsTo(this, peer)
                || !fabric.carries(Math.min(request.bytes(), receiving.mtuBytes()))) {
            return sending.timeout() == 0
                    ? mistake(NOT_YET, "the timeout's code 0 waits for a lost peer for ever")
                    : IBV_WC_RETRY_EXC_ERR;
        }
        if (!Paths.isLossless(receiving.route(), fabric)) {
            return mistake(IBV_WC_RETRY_EXC_ERR, "outside the lossless class");
        }
        if (peer.receiving.peerSequence() != sending.sequence()) {
            return mistake(IBV_WC_RETRY_EXC_ERR, "the ends disagree on the first sequence number");
        }
        if (peer.receiving.mtuBytes() != receiving.mtuBytes()) {
            return mistake(IBV_WC_REM_INV_REQ_ERR, "the ends disagree on the MTU");
        }
        if (read && (sending.readsStarted() == 0 || sending.readsStarted() > peer.receiving.readsServed())) {
            return mistake(IBV_WC_REM_INV_REQ_ERR, "over the peer's read depth");
        }
        if (request.opcode() != IBV_WR_RDMA_WRITE) {
            peer.placeWrites();
        }
        int status = request.opcode() == IBV_WR_SEND ? send(request, peer) : transfer(request, peer, read);
        if (status != IBV_WC_SUCCESS) {
            return status;
        }
        (read ? peer : this).domain.adapter.countSent(request.bytes());
        if (host.faults.strike(Faults.CUT_AFTER)) {
            domain.adapter.cutCable();
            return IBV_WC_RETRY_EXC_ERR;
        }
        return IBV_WC_SUCCESS;
    }

    /** With relaxed ordering a write may pass an earlier one, and here it always does. */
    private void placeWrites() {
        for (Unplaced write : unplaced) {
            MemorySegment.copy(
                    write.bytes(),
                    0,
                    NativeMemory.ALL,
                    write.address(),
                    write.bytes().byteSize());
        }
        unplaced.clear();
    }

    private int send(Request request, StrictQueuePair peer) {
        Receives.Buffer buffer = peer.receives.posted.peek();
        if (buffer == null) {
            return sending.rnrRetries() == 7
                    ? backOff(request, peer)
                    : mistake(IBV_WC_RNR_RETRY_EXC_ERR, "receiver not ready");
        }
        if (request.bytes() > buffer.bytes()
                || !peer.domain.allowsLocally(
                        buffer.localKey(), buffer.address(), buffer.bytes(), IBV_ACCESS_LOCAL_WRITE)) {
            peer.completeReceive(IBV_WC_LOC_LEN_ERR, 0);
            return mistake(IBV_WC_REM_INV_REQ_ERR, "receive buffer too short or not registered");
        }
        copyOut(request, buffer.address());
        peer.completeReceive(IBV_WC_SUCCESS, request.bytes());
        return IBV_WC_SUCCESS;
    }

    /** The receiver says how long the sender is to pause. */
    private int backOff(Request request, StrictQueuePair peer) {
        Adapter far = peer.domain.adapter;
        domain.adapter.rnrNaks++;
        if (request.position() != lastRefused) {
            lastRefused = request.position();
            far.receiverNotReady++;
            if (!fabric.toleratesRetries) {
                fabric.note("a send was posted with no receive promised to it");
            }
        }
        if (fabric.clock != null) {
            long pause = Clock.retryNanos(peer.receiving.rnrTimer());
            far.stalledNanos += pause;
            retryAtNanos = fabric.clock.now() + pause;
            fabric.clock.at(retryAtNanos, this::wake);
        }
        return NOT_YET;
    }

    private int transfer(Request request, StrictQueuePair peer, boolean read) {
        int access = read ? IBV_ACCESS_REMOTE_READ : IBV_ACCESS_REMOTE_WRITE;
        if ((peer.initial.access() & access) == 0
                || !peer.domain.allowsRemotely(request.rkey(), request.peerAddress(), request.bytes(), access)) {
            // The target has no request to complete, so only an event tells it why its queue pair has stopped.
            peer.stop();
            peer.domain.adapter.raise(IBV_EVENT_QP_ACCESS_ERR, peer.number, "local access violation work queue error");
            return mistake(IBV_WC_REM_ACCESS_ERR, "remote memory not registered for this");
        }
        if (read) {
            NativeMemory.copy(request.peerAddress(), request.address(), request.bytes());
        } else if (fabric.tearing && request.inline() == null && request.bytes() > 1) {
            NativeMemory.copy(request.address() + 1, request.peerAddress() + 1, request.bytes() - 1);
            return NOT_YET;
        } else if (fabric.placingLate && request.inline() == null && request.position() > 1 && request.bytes() != 1) {
            byte[] bytes =
                    NativeMemory.ALL.asSlice(request.address(), request.bytes()).toArray(JAVA_BYTE);
            boolean relaxed = peer.domain.allowsRemotely(
                    request.rkey(), request.peerAddress(), request.bytes(), IBV_ACCESS_RELAXED_ORDERING);
            peer.unplaced.add(
                    relaxed ? 0 : peer.unplaced.size(),
                    new Unplaced(request.peerAddress(), MemorySegment.ofArray(bytes)));
        } else {
            copyOut(request, request.peerAddress());
        }
        return IBV_WC_SUCCESS;
    }

    private static void copyOut(Request request, long to) {
        if (request.inline() == null) {
            NativeMemory.copy(request.address(), to, request.bytes());
        } else {
            MemorySegment.copy(request.inline(), 0, NativeMemory.ALL, to, request.bytes());
        }
    }

    private int mistake(int status, String mistake) {
        fabric.note(mistake);
        return status;
    }

    @Override
    public void close() {
        synchronized (fabric) {
            host.closing(this, false);
            completions.dropThoseOf(number, !ownReceives);
            fabric.queuePairs.remove(number);
            fabric.busy.remove(this);
            host.pinnedBytes -= pinnedBytes;
            receives.users--;
            completions.users--;
            domain.children--;
            domain.adapter.chip.queuePairs--;
            fabric.run();
        }
    }
}
