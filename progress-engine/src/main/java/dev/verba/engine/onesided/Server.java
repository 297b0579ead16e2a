package dev.verba.engine.onesided;

import dev.verba.datatype.Operator;
import dev.verba.datatype.Reduction;
import dev.verba.datatype.Type;
import dev.verba.datatype.WireForm;
import dev.verba.engine.comm.Channel;
import dev.verba.engine.comm.RankServices;
import dev.verba.engine.memory.Slab;
import dev.verba.engine.p2p.Messenger;
import dev.verba.engine.p2p.Receive;
import dev.verba.engine.p2p.Send;
import dev.verba.engine.params.Param;
import dev.verba.engine.progress.Composite;
import dev.verba.engine.progress.Failure;
import dev.verba.engine.progress.Operation;
import dev.verba.engine.progress.Signal;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The target's side of a window that is not shared memory. It serves one request at a time, to its end, and each
 * origin's in order, this rank's own too. That alone makes accumulates atomic and ordered.
 */
final class Server extends Composite {
    static final Param<Boolean> PROGRESS_THREAD = Param.flag(
            "osc_progress_thread",
            true,
            "Serve windows that are not shared memory from the progress thread. Without it no call takes a lock, but"
                    + " an origin waits until its target makes an MPI call.");

    private static final int MAX_REQUEST_BYTES = Header.BYTES + Header.MAX_INLINE_BYTES;

    private static final Duration NEWS_TIME = Duration.ofMillis(500);

    private enum Stage {
        LISTEN,
        TAKE_TYPE,
        SERVE,
        TAKE_OPERANDS
    }

    private final RankServices services;
    private final Channel channel;
    private final Exposure exposure;
    private final AttachedMemory blocks;
    private final RkeyService keys;
    private final boolean usesThread;
    private final Slab slab;
    private final Header header;

    /** Room for the old values of a short request. */
    private final long oldValues;

    private final Update update = new Update();
    private final long[] answer = new long[WindowProtocol.ANSWER_LONGS];

    /** For each origin, the first refusal of a request that had no reply, as the answer to its next flush. */
    private final Map<Integer, long[]> unreported = new HashMap<>();

    private Stage stage = Stage.LISTEN;
    private boolean stopping;
    private boolean withdrawn;
    private @Nullable Receive listening;
    private long requests;
    private int origin;
    private Refusal refusal = Refusal.NONE;
    private byte[] form = new byte[0];
    private byte[] decodedForm = new byte[0];
    private Type decoded = Reach.bytes();

    Server(RankServices services, Channel channel, Exposure exposure, AttachedMemory blocks, RkeyService keys) {
        super(services.progress());
        this.services = services;
        this.channel = channel;
        this.exposure = exposure;
        this.blocks = blocks;
        this.keys = keys;
        this.usesThread = channel.size() > 1 && services.params().get(PROGRESS_THREAD);
        this.slab = services.takeScratch(2 * MAX_REQUEST_BYTES);
        this.header = new Header(slab.address());
        this.oldValues = slab.address() + MAX_REQUEST_BYTES;
    }

    @Override
    public void start() {
        if (usesThread) {
            services.progressThread().acquire();
        }
        begin();
        run();
    }

    /** Refuses every access from now on, and waits for the one that is being served. */
    void withdrawMemory() {
        withdrawn = true;
        keys.close();
        if (listening == null && !stopping) {
            long serving = requests;
            services.progress().await(() -> requests != serving || stopping);
        }
    }

    /** Gives the living time to hear of a death. A card's access to memory that has gone would break its link. */
    void outwaitCards() {
        if (keys.isOffered()) {
            Signal late = new Signal(progress);
            services.messenger().failures().after(NEWS_TIME, late::give);
            progress.await(late);
        }
    }

    /** Every request must have been answered. */
    void stop() {
        stopping = true;
        if (listening != null) {
            listening.cancel();
        }
        services.progress().await(this);
        services.messenger().scratch().release(slab);
        keys.close();
        if (usesThread) {
            services.progressThread().release();
        }
    }

    @Override
    protected boolean startRound() {
        if (stopping) {
            return false;
        }
        Stage now = stage;
        stage = Stage.LISTEN;
        switch (now) {
            case LISTEN -> listen();
            case TAKE_TYPE -> takeType();
            case SERVE -> serve();
            case TAKE_OPERANDS -> takeOperands();
        }
        return true;
    }

    private void listen() {
        update.close();
        requests++;
        stage = Stage.TAKE_TYPE;
        Receive receive = channel.receive(Messenger.ANY, WindowProtocol.REQUEST);
        receive.data().openNative(header.address(), MAX_REQUEST_BYTES);
        listening = receive;
        launch(receive);
    }

    private void takeType() {
        stage = Stage.SERVE;
        if (header.formBytes() > 0) {
            form = new byte[header.formBytes()];
            Receive receive = channel.receive(origin, WindowProtocol.SEQUEL);
            receive.data().open(form, form.length, Channel.BYTES, true);
            launch(receive);
        }
    }

    private void serve() {
        RequestKind kind = header.kind();
        refusal = Refusal.NONE;
        switch (kind) {
            case PUT, GET, ACCUMULATE, GET_ACCUMULATE, COMPARE_AND_SWAP -> serveData(kind);
            case FLUSH, FLUSH_DIRECT -> report();
            case LOCK_SHARED, LOCK_EXCLUSIVE -> {
                exposure.claimLock(origin, kind == RequestKind.LOCK_EXCLUSIVE);
                grant();
            }
            case UNLOCK -> {
                exposure.releaseLock(origin);
                report();
                grant();
            }
            case ABANDON_LOCK -> {
                exposure.abandonedBy = origin;
                grant();
            }
            case KEY -> {
                keys.answer(channel.members().group().peer(origin), answer);
                sendAnswer(answer);
            }
        }
    }

    private void serveData(RequestKind kind) {
        refusal = locate();
        if (refusal == Refusal.NONE && mustWaitFor(update.written)) {
            stage = Stage.SERVE;
            return;
        }
        long bytes = header.dataBytes();
        boolean hasOperands = header.operator() != Operator.NO_OP;
        boolean inline = hasOperands && bytes <= Header.MAX_INLINE_BYTES;
        if (hasOperands && !inline) {
            stage = Stage.TAKE_OPERANDS;
        }
        if (refusal != Refusal.NONE) {
            if (kind.fetches()) {
                launch(newReply());
            } else {
                reportLater(refusal);
            }
        } else if (kind.fetches()) {
            fetch(kind, inline);
        } else if (inline) {
            update.combine(reduction(), header.operands(), bytes);
            if (!update.written.isAlive()) {
                reportLater(Refusal.MEMORY_FREED);
            }
        }
        if (header.wantsConfirming()) {
            refusal = Refusal.NONE;
            report();
        }
    }

    /** Sends the old values. Short operands are applied at once, and long ones when those values have left. */
    private void fetch(RequestKind kind, boolean inline) {
        long fetchedBytes = update.fetched.length();
        if (kind == RequestKind.COMPARE_AND_SWAP) {
            update.compareAndSwap(header.operands(), oldValues);
        } else if (inline) {
            update.fetched.pack(oldValues, fetchedBytes);
            update.combine(reduction(), header.operands(), fetchedBytes);
        }
        refusal = update.fetched.isAlive() ? Refusal.NONE : Refusal.MEMORY_FREED;
        Send reply = newReply();
        if (refusal == Refusal.NONE && inline) {
            reply.data().openNative(oldValues, fetchedBytes);
        } else if (refusal == Refusal.NONE) {
            reply.data().openRange(update.fetched, 0, fetchedBytes);
        }
        launch(reply);
    }

    /** Opens {@link #update} on the request's bytes, unless they may not be touched. */
    private Refusal locate() {
        if (withdrawn) {
            return Refusal.MEMORY_FREED;
        }
        if (!exposure.admits(origin, header.permit())) {
            return Refusal.OUTSIDE_EPOCH;
        }
        Type type = header.formBytes() == 0 ? Reach.bytes() : decodeType();
        long offset = header.offset();
        long count = header.count();
        AttachedMemory.Block block = blocks.holding(Reach.low(offset, count, type), Reach.high(offset, count, type));
        if (block == null) {
            return Refusal.OUTSIDE_WINDOW;
        }
        if (!block.bytes().isAlive()) {
            return Refusal.MEMORY_FREED;
        }
        update.open(block.bytes(), offset - block.start(), count, type, header.dataBytes());
        return Refusal.NONE;
    }

    private Type decodeType() {
        if (!Arrays.equals(form, decodedForm)) {
            decoded = WireForm.decode(form);
            decodedForm = form;
        }
        return decoded;
    }

    /** A refused request's operands are taken too, into no room, so that its origin can go on. */
    private void takeOperands() {
        Receive receive = channel.receive(origin, WindowProtocol.SEQUEL);
        if (refusal == Refusal.NONE) {
            receive.data().openRange(update.written, 0, header.dataBytes());
            if (header.kind() != RequestKind.PUT) {
                receive.combineWith(reduction(), true).openRange(update.operand, 0, header.dataBytes());
            }
        }
        launch(receive);
    }

    private Reduction reduction() {
        return Objects.requireNonNull(header.operator().on(header.element()));
    }

    private void grant() {
        for (int next = exposure.grantNext(); next != Exposure.NOBODY; next = exposure.grantNext()) {
            launch(channel.send(next, WindowProtocol.GRANT, 0));
        }
        int refused = exposure.refuseNext();
        if (refused != Exposure.NOBODY) {
            // Not adopted, since nothing will receive it.
            channel.send(refused, WindowProtocol.DEADLOCK, exposure.abandonedBy).start();
        }
    }

    private void reportLater(Refusal cause) {
        unreported.putIfAbsent(origin, new long[] {cause.code(), header.offset(), header.dataBytes()});
    }

    private void report() {
        long[] earlier = unreported.isEmpty() ? null : unreported.remove(origin);
        answer[0] = Refusal.NONE.code();
        sendAnswer(earlier != null ? earlier : answer);
    }

    private void sendAnswer(long[] numbers) {
        Send reply = newReply();
        reply.data().open(numbers, numbers.length, Channel.LONGS, false);
        launch(reply);
    }

    private Send newReply() {
        boolean earlier = !unreported.isEmpty() && unreported.containsKey(origin);
        return channel.send(
                origin, WindowProtocol.REPLY, refusal.code() | (earlier ? WindowProtocol.EARLIER_REFUSAL : 0));
    }

    @Override
    protected void partFailed(Failure failure) {
        stopping |= failure.isInterruption();
    }

    @Override
    protected void collect(Operation part) {

        if (listening != null && part.equals(listening)) {
            origin = listening.source();
            listening = null;
        } else if (part instanceof Receive && refusal == Refusal.NONE && Failure.BUFFER_CLOSED.equals(part.failure())) {
            reportLater(Refusal.MEMORY_FREED);
        }
        part.recycle();
    }
}
