package dev.verba.engine.p2p;

import dev.verba.datatype.Cursor;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.memory.Leftovers;
import dev.verba.engine.memory.Registrar;
import dev.verba.engine.memory.SlabPool;
import dev.verba.engine.params.Param;
import dev.verba.engine.params.Params;
import dev.verba.engine.progress.Condition;
import dev.verba.engine.progress.Messaging;
import dev.verba.engine.progress.Operation;
import dev.verba.engine.progress.Progress;
import dev.verba.engine.progress.Spares;
import dev.verba.engine.progress.Trouble;
import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.Network;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One rank's messages in flight. It hands out sends and receives, and moves them on when it is polled. */
public final class Messenger implements Messaging, AutoCloseable {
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

    final Progress progress;
    final Network network;
    final Trouble trouble;
    final Diagnostics diagnostics;
    final MessageCounters counters;
    final PostedReceives posted;
    final UnexpectedMessages unexpected;
    final AwaitedMessage awaited = new AwaitedMessage(this);
    final SlabRing.Pool outgoingRings = new SlabRing.Pool(false);
    final SlabRing.Pool incomingRings = new SlabRing.Pool(true);
    final TransferTable transfers = new TransferTable();
    final Spares<Send> spareSends = new Spares<>();
    final Spares<Receive> spareReceives = new Spares<>();
    final Spares<Exchange> spareExchanges = new Spares<>();

    long framesSent;
    long framesReceived;
    int pendingTransfers;

    /**
     * A send to a peer, or a receive from a source, up to this number is checked before it starts. That is only {@link #NOBODY}
     * until there are {@link Casualties}, so that they cost a message nothing before.
     */
    int carefulUpTo = NOBODY;

    FrameSink sink = new Dispatcher(this);
    private final Casualties failures = new Casualties(this);
    private final Notices notices = new Notices(this);
    private final Cursor nextMessage = new Cursor();
    private final Leftovers leftovers = new Leftovers();
    private final Loans loans = new Loans(this);
    private final SlabPool scratch;
    private final FinalizeProbe departures;
    private final Closes closes = new Closes(this);
    private final Standstill standstill;
    private final int jobSize;
    private final long unexpectedLimitBytes;
    private final ArrayDeque<Peer> busyPeers = new ArrayDeque<>();
    private @Nullable Peer[] peers = new Peer[0];
    private int nextPartitionTag;
    private int polls;
    private int pollsToChores = POLLS_A_TRIM;

    public Messenger(
            Progress progress,
            Network network,
            int ownPeer,
            int jobSize,
            Params params,
            Diagnostics diagnostics,
            Trouble trouble) {
        this.progress = progress;
        this.network = network;
        this.trouble = trouble;
        this.diagnostics = diagnostics;
        this.posted = new PostedReceives(diagnostics);
        this.counters = MessageCounters.in(diagnostics);
        this.jobSize = jobSize;
        this.departures = new FinalizeProbe(this, ownPeer);
        this.standstill = new Standstill(this, closes, ownPeer, jobSize);
        this.unexpectedLimitBytes = params.get(UNEXPECTED_LIMIT);
        this.scratch = new SlabPool("scratch", Long.MAX_VALUE, Registrar.NONE, diagnostics);
        this.unexpected = new UnexpectedMessages(scratch, unexpectedLimitBytes, diagnostics);
        progress.attach(this);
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
        if (peerIndex > carefulUpTo || (peerIndex != NOBODY && failures.cutOf(context) == null)) {
            Peer peer = peer(peerIndex);
            if (!(peer.isReadyForHeader()
                    && peer.credit.allowsEager(nextMessage.length())
                    && peer.trySendEagerly(context, source, tag, stamp, nextMessage))) {
                unfinished = newSend();
                unfinished.address(peerIndex, context, source, tag, stamp, false);
                unfinished.data().openRange(nextMessage, 0, nextMessage.length());
                if (attended) {
                    unfinished.attend();
                }
                unfinished.start();
            } else if (!peer.isFlushed()) {
                unfinished = newSend();
                unfinished.startFlushing(peer);
            }
        } else if (peerIndex != NOBODY) {
            unfinished = newSend();
            unfinished.address(peerIndex, context, source, tag, stamp, false);
            unfinished.start();
        }
        nextMessage.close();
        return unfinished;
    }

    /** A rank that only sends would otherwise never poll, and so never see the credit that has come back. */
    void collectCredit(Peer peer, long messageBytes) {
        int polls = 0;
        while (peer.credit.isShortOf(messageBytes) && polls++ < MAX_POLLS_FOR_CREDIT && network.poll(sink) > 0) {
            progress.noteEvent();
        }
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

    /** {@return whether the context is known to have been {@linkplain #retire retired}} */
    public boolean isRetired(long context) {
        return unexpected.isRetired(context);
    }

    public AwaitedMessage awaited() {
        return awaited;
    }

    public Casualties failures() {
        return failures;
    }

    public Notices notices() {
        return notices;
    }

    /** {@return whether a message to the peer could arrive} A rank of another job has a link for as long as it is known. */
    public boolean mayReach(int peer) {
        return !failures.isDead(peer) && (peer < jobSize || hasMet(peer));
    }

    public Leftovers leftovers() {
        return leftovers;
    }

    public Loans loans() {
        return loans;
    }

    public Progress progress() {
        return progress;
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

    public FinalizeProbe departures() {
        return departures;
    }

    public Closes closes() {
        return closes;
    }

    public Standstill standstill() {
        return standstill;
    }

    /** {@return what has been sent on each link that this rank has opened, by peer} */
    public List<LinkTraffic> traffic() {
        List<LinkTraffic> links = new ArrayList<>();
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

    @Override
    public boolean pollLinks() {
        boolean moved = network.poll(sink) > 0;
        if (--pollsToChores == 0) {
            moved |= doChores();
        }
        if (!busyPeers.isEmpty()) {
            moved |= pumpBusyPeers();
        }
        return moved;
    }

    private boolean doChores() {
        pollsToChores = failures.isWatching() ? 1 : POLLS_A_TRIM;
        if (!failures.isWatching() || ++polls % POLLS_A_TRIM == 0) {
            long now = System.nanoTime();
            scratch.trim(now);
            outgoingRings.trim(now);
            incomingRings.trim(now);
        }
        return failures.isWatching() && failures.poll();
    }

    void doChoresNext() {
        pollsToChores = 1;
    }

    private boolean pumpBusyPeers() {
        long before = progress.events() + framesSent;
        for (int turns = busyPeers.size(); turns > 0; turns--) {
            Peer peer = busyPeers.removeFirst();
            if (peer.pump()) {
                busyPeers.addLast(peer);
            }
        }
        return progress.events() + framesSent != before;
    }

    @Override
    public void onIdle(@Nullable Condition awaited) {
        standstill.idle(awaited);
    }

    @Override
    public void onBackgroundPoll() {
        standstill.idleInBackground();
    }

    @Override
    public void onStall() {
        unexpected.admission.noteStall(diagnostics);
    }

    @Override
    public void onStallsChecked() {
        departures.endCheck();
    }

    Peer peer(int index) {
        Peer peer = index < peers.length ? peers[index] : null;
        return peer != null ? peer : meet(index);
    }

    boolean hasMet(int index) {
        return index < peers.length && peers[index] != null;
    }

    boolean hasWorkQueued() {
        return progress.hasRoundsToResume() || !busyPeers.isEmpty();
    }

    IntStream metPeers() {
        return IntStream.range(0, peers.length).filter(this::hasMet);
    }

    boolean knowsOtherJobs() {
        return IntStream.range(jobSize, peers.length).anyMatch(this::hasMet);
    }

    /** {@return whether any receive that awaits its match, or transfer that a peer can name, passes the test} */
    boolean hasTransfer(Predicate<MessageTransfer> test) {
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

    void remember(MessageTransfer transfer) {
        transfer.id = transfers.add(transfer);
    }

    void forget(MessageTransfer transfer) {
        transfers.remove(transfer.id);
        transfer.id = MessageTransfer.NO_ID;
    }

    @Override
    public void close() {
        progress.abandonWork();
        network.close();
        loans.close();
        scratch.close();
        outgoingRings.close();
        incomingRings.close();
    }
}
