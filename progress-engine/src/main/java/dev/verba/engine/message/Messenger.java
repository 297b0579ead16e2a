package dev.verba.engine.message;

import dev.verba.datatype.Cursor;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.memory.Registrar;
import dev.verba.engine.memory.SlabPool;
import dev.verba.engine.params.Param;
import dev.verba.engine.params.Params;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.Network;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One rank's messages in flight. It hands out sends and receives, and moves them on when it is polled. */
public final class Messenger implements AutoCloseable {
    /** The wildcard source or tag. */
    public static final int ANY = -1;

    /** The null peer or source: a message to or from it completes at once, and is empty. */
    public static final int NOBODY = -2;

    /** The most sends and receives that one rank may have pending. It bounds every queue here. */
    public static final int MAX_PENDING_TRANSFERS = 1 << 22;

    public static final Param<Long> UNEXPECTED_LIMIT = Param.bytes(
            "pml_unexpected_limit",
            "32m",
            0,
            1L << 40,
            "Most data that a rank keeps for receives it has not posted yet, shared equally among its peers, though a link in"
                    + " use has room for two eager messages. A sender that has used its share announces its messages, which"
                    + " count 256 bytes each against the same figure, or 8m if that is more; beyond that it waits.");

    /** Bounds the search for credit, even while peers keep sending. */
    private static final int MAX_POLLS_FOR_CREDIT = 64;

    /** Reading the clock takes longer than a poll. */
    private static final int POLLS_A_TRIM = 1024;

    /** How many ranks of other jobs will come is not known, so each gets a small share of the limit. */
    private static final int SHARES_ACROSS_JOBS = 128;

    final Network network;
    final Trouble trouble;
    final Diagnostics diagnostics;
    final MessageCounters counters;
    final PostedReceives posted;
    final UnexpectedMessages unexpected;
    final List<Offloaded> offloaded = new ArrayList<>();
    final TransferTable transfers = new TransferTable();
    final Spares<Send> spareSends = new Spares<>();
    final Spares<Receive> spareReceives = new Spares<>();
    final Spares<Exchange> spareExchanges = new Spares<>();

    /** Grows whenever something that a caller may be waiting for has happened. */
    long events;

    long framesSent;
    long framesReceived;
    int pendingTransfers;

    private final Dispatcher dispatcher = new Dispatcher(this);
    private final Cursor nextMessage = new Cursor();
    private final Operation completed = new Completed(this);
    private final Loans loans = new Loans(this);
    private final Confinement confinement = new Confinement(this);
    private final SlabPool scratch;
    private final Departures departures;
    private final Closes closes = new Closes(this);
    private final Standstill standstill;
    private final int jobSize;
    private final long unexpectedLimitBytes;
    private final ArrayDeque<Peer> busyPeers = new ArrayDeque<>();
    private final ArrayDeque<Composite> resumable = new ArrayDeque<>();
    private @Nullable Peer[] peers = new Peer[0];
    private @Nullable Progress progress;
    private int nextPartitionTag;
    private int polls;

    public Messenger(
            Network network, int ownPeer, int jobSize, Params params, Diagnostics diagnostics, Trouble trouble) {
        this.network = network;
        this.trouble = trouble;
        this.diagnostics = diagnostics;
        this.posted = new PostedReceives(diagnostics);
        this.counters = MessageCounters.in(diagnostics);
        this.jobSize = jobSize;
        this.departures = new Departures(this, ownPeer, jobSize);
        this.standstill = new Standstill(this, closes, ownPeer, jobSize);
        this.unexpectedLimitBytes = params.get(UNEXPECTED_LIMIT);
        this.scratch = new SlabPool("scratch", Long.MAX_VALUE, Registrar.NONE, diagnostics);
        this.unexpected = new UnexpectedMessages(scratch, unexpectedLimitBytes, diagnostics);
    }

    public Send newSend() {
        Send spare = spareSends.take();
        return spare != null ? spare : new Send(this);
    }

    /** {@return the cursor to open on a message before {@link #send}} */
    public Cursor nextMessage() {
        return nextMessage;
    }

    /**
     * Starts a standard send of the {@link #nextMessage}. Most short messages leave at once, and need no {@link Send}.
     *
     * @param attended see {@link Operation#attend}
     * @return null if it is complete, otherwise the send that goes on
     */
    public @Nullable Send send(int peerIndex, long context, int source, int tag, int stamp, boolean attended) {
        Send unfinished = null;
        if (peerIndex != NOBODY) {
            Peer peer = peer(peerIndex);
            if (!(peer.isReadyForHeader()
                    && peer.credit.allowsEager(nextMessage.length())
                    && peer.trySendEagerly(context, source, tag, stamp, nextMessage))) {
                unfinished = newSend();
                unfinished.address(peerIndex, context, source, tag, stamp, false);
                unfinished.data().openRange(nextMessage, 0, nextMessage.length());
                unfinished.attended = attended;
                unfinished.start();
            } else if (!peer.isFlushed()) {
                unfinished = newSend();
                unfinished.startFlushing(peer);
            }
        }
        nextMessage.close();
        return unfinished;
    }

    /** A rank that only sends would otherwise never poll, and so never see the credit that has come back. */
    void collectCredit(Peer peer, long messageBytes) {
        int polls = 0;
        while (peer.credit.isShortOf(messageBytes) && polls++ < MAX_POLLS_FOR_CREDIT && network.poll(dispatcher) > 0) {
            events++;
        }
    }

    /** {@return an operation that has completed well, and stays so} */
    public Operation completed() {
        return completed;
    }

    public Receive newReceive() {
        Receive spare = spareReceives.take();
        return spare != null ? spare : new Receive(this);
    }

    /** {@return the message that a receive would match now} It is valid until the next call to the engine. */
    public @Nullable Arrival peek(long context, int source, int tag) {
        return unexpected.peek(context, source, tag);
    }

    /** {@return the message that a receive would match now, which no other can then match} */
    public @Nullable Arrival take(long context, int source, int tag) {
        return unexpected.take(context, source, tag);
    }

    /** Drops the messages of a context in which nothing more will be posted, and those that are still to come. */
    public void retire(long context) {
        unexpected.retire(context);
        for (Arrival message = take(context, ANY, ANY); message != null; message = take(context, ANY, ANY)) {
            drop(message);
        }
    }

    /** Receives a message into no room, so that its sender goes on and gets its credit back. */
    void drop(Arrival message) {
        Receive receive = newReceive();
        receive.start(message);
        receive.whenComplete(receive::recycle);
    }

    public Loans loans() {
        return loans;
    }

    public Confinement confinement() {
        return confinement;
    }

    void waitThrough(Progress waits) {
        progress = waits;
    }

    Progress progress() {
        return Objects.requireNonNull(progress);
    }

    /** {@return the link to a peer, or null while it is being made} */
    public @Nullable Link link(int peer) {
        return peer(peer).connect();
    }

    /**
     * {@return memory for what an operation keeps while it waits for a peer} It never runs out, since waiting for it
     * could deadlock: credits and the segment size bound what is taken.
     */
    public SlabPool scratch() {
        return scratch;
    }

    public Departures departures() {
        return departures;
    }

    public Closes closes() {
        return closes;
    }

    public Standstill standstill() {
        return standstill;
    }

    /** {@return what has been sent on each link that this rank has opened, by peer} */
    public List<Traffic> traffic() {
        List<Traffic> links = new ArrayList<>();
        for (Peer peer : peers) {
            if (peer != null && peer.traffic != null) {
                links.add(peer.traffic);
            }
        }
        return links;
    }

    public Trouble trouble() {
        return trouble;
    }

    public int pendingTransfers() {
        return pendingTransfers;
    }

    /** {@return a number that changes whenever an operation completes or a message arrives} */
    public long events() {
        return events;
    }

    /** Takes in what has arrived and sends what has room. {@return whether anything moved} */
    public boolean poll() {
        if (++polls % POLLS_A_TRIM == 0) {
            scratch.trim(System.nanoTime());
        }
        boolean moved = network.poll(dispatcher) > 0;
        if (!resumable.isEmpty() || !busyPeers.isEmpty() || !offloaded.isEmpty() || !confinement.isEmpty()) {
            moved |= pushOn();
        }
        return moved;
    }

    private boolean pushOn() {
        long before = events + framesSent;
        boolean caughtUp = !confinement.isEmpty() && confinement.catchUp();
        for (int turns = busyPeers.size(); turns > 0; turns--) {
            Peer peer = busyPeers.removeFirst();
            if (peer.pump()) {
                busyPeers.addLast(peer);
            }
        }
        for (int i = 0; i < offloaded.size(); i++) {
            if (offloaded.get(i).isOver()) {
                offloaded.remove(i--).complete();
            }
        }
        boolean resumed = !resumable.isEmpty();
        for (Composite next = resumable.pollFirst(); next != null; next = resumable.pollFirst()) {
            next.run();
        }
        return caughtUp || resumed || events + framesSent != before;
    }

    Peer peer(int index) {
        Peer peer = index < peers.length ? peers[index] : null;
        return peer != null ? peer : meet(index);
    }

    boolean hasMet(int index) {
        return index < peers.length && peers[index] != null;
    }

    boolean hasRoundsToResume() {
        return !resumable.isEmpty() || !confinement.isEmpty();
    }

    boolean hasWorkQueued() {
        return hasRoundsToResume() || !busyPeers.isEmpty();
    }

    IntStream metPeers() {
        return IntStream.range(0, peers.length).filter(this::hasMet);
    }

    boolean knowsOtherJobs() {
        return IntStream.range(jobSize, peers.length).anyMatch(this::hasMet);
    }

    /** {@return whether any receive that awaits its match, or transfer that a peer can name, passes the test} */
    boolean hasTransfer(Predicate<Transfer> test) {
        return posted.anyMatch(test) || transfers.anyMatch(test);
    }

    private Peer meet(int index) {
        if (index >= peers.length) {
            peers = Arrays.copyOf(peers, Math.max(index + 1, 2 * peers.length));
        }
        int shares = index < jobSize ? jobSize : Math.max(jobSize, SHARES_ACROSS_JOBS);
        Peer peer = new Peer(this, index, new Credit(Math.ceilDiv(unexpectedLimitBytes, shares)));
        peers[index] = peer;
        return peer;
    }

    /** {@return the first of so many tags that no other partitioned send of this rank is using} */
    int takePartitionTags(int count) {
        int first = nextPartitionTag;
        nextPartitionTag += count;
        return first;
    }

    /** Lets go of all that was kept for a process that has left. */
    public void forgetPeer(int index) {
        departures.forget(index);
        Peer peer = index < peers.length ? peers[index] : null;
        if (peer != null) {
            busyPeers.remove(peer);
            unexpected.admission.forget(peer);
            peers[index] = null;
        }
    }

    void pumpLater(Peer peer) {
        busyPeers.addLast(peer);
    }

    void resumeLater(Composite composite) {
        resumable.addLast(composite);
    }

    void remember(Transfer transfer) {
        transfer.id = transfers.add(transfer);
    }

    void forget(Transfer transfer) {
        transfers.remove(transfer.id);
        transfer.id = Transfer.NO_ID;
    }

    @Override
    public void close() {
        offloaded.forEach(Offloaded::abandon);
        network.close();
        loans.close();
        confinement.clear();
        scratch.close();
    }
}
