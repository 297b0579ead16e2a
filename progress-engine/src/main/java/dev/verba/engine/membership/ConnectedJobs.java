package dev.verba.engine.membership;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.bootstrap.JobFiles;
import dev.verba.engine.group.Directory;
import dev.verba.engine.group.ProcessGroup;
import dev.verba.engine.p2p.Messenger;
import dev.verba.engine.progress.Condition;
import dev.verba.engine.progress.Progress;
import dev.verba.engine.transport.LinkFailure;
import dev.verba.engine.transport.Network;
import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.connect.PortAddress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The ranks of other jobs that this one has met, and its ports. Any two members of a communicator that are in different
 * jobs have a {@link KeepAliveSession} and a link, from the call that first put them in one. The lock is held.
 */
public final class ConnectedJobs {
    /** The size of {@link #businessCard}. */
    public static final int CARD_BYTES = 2 * Integer.BYTES + PortAddress.MAX_NAME_CHARS;

    private static final class Acquaintance {
        final KeepAliveSession keepAlive = new KeepAliveSession();
        final int peer;
        final Directory.Name name;
        final boolean isWholeJob;
        boolean introduced;
        int host;

        Acquaintance(int peer, Directory directory) {
            this.peer = peer;
            this.name = directory.name(peer);
            this.isWholeJob = directory.sizeOfJob(peer) == 1;
        }
    }

    private final TransportContext context;
    private final Bootstrap job;
    private final Network network;
    private final Messenger messenger;
    private final Directory directory;
    private final Progress progress;
    private final BlockingCalls blockingCalls;
    private final JobTrouble trouble;
    private final Tolerance tolerance;
    private final IntConsumer mourner;
    private final Map<Integer, Acquaintance> known = new HashMap<>();
    private final Ports ports;

    /** The members of communicators that were freed while transfers, which may be theirs, were pending. */
    private final List<ProcessGroup> lingering = new ArrayList<>();

    private @Nullable KeepAliveConnector connector;

    /** The mourner hears, on any thread, of each peer that has died and that this rank outlives. */
    public ConnectedJobs(
            TransportContext context,
            Network network,
            Messenger messenger,
            Directory directory,
            Progress progress,
            JobTrouble trouble,
            Tolerance tolerance,
            IntConsumer mourner) {
        this.context = context;
        this.job = context.bootstrap();
        this.network = network;
        this.messenger = messenger;
        this.directory = directory;
        this.progress = progress;
        this.blockingCalls = new BlockingCalls(progress, trouble);
        this.trouble = trouble;
        this.tolerance = tolerance;
        this.mourner = mourner;
        messenger.failures().watch();
        this.ports = new Ports(context, blockingCalls);
    }

    public BlockingCalls blockingCalls() {
        return blockingCalls;
    }

    Tolerance tolerance() {
        return tolerance;
    }

    public Ports ports() {
        return ports;
    }

    /** {@return what the ranks of other jobs need to know of this one} */
    public byte[] businessCard(boolean forKin) {
        byte[] address;
        try {
            address = connector().address(forKin).getBytes(UTF_8);
        } catch (IOException e) {
            trouble.lost("other jobs", new LinkFailure(false, "cannot listen on " + e.getMessage()));
            throw new UncheckedIOException(e);
        }
        return ByteBuffer.allocate(CARD_BYTES)
                .putInt(job.hostRanks()[0])
                .putInt(address.length)
                .put(address)
                .array();
    }

    private KeepAliveConnector connector() {
        if (connector == null) {
            connector =
                    new KeepAliveConnector(context, directory.name(job.rank()).toString(), network.foreignLinkMaker());
        }
        return connector;
    }

    /** Keeps the group's members from other jobs connected until a matching {@link #release}. */
    public void hold(ProcessGroup group) {
        for (int peer : foreign(group)) {
            known.computeIfAbsent(peer, _ -> new Acquaintance(peer, directory))
                    .keepAlive
                    .hold();
        }
    }

    public void release(ProcessGroup group) {
        keepAlives(group).forEach(KeepAliveSession::release);
        forgetTheGone();
    }

    /** {@return whether all of the group's members from other jobs are in some communicator with this rank} */
    public boolean holdsAll(ProcessGroup group) {
        return Arrays.stream(foreign(group))
                .mapToObj(known::get)
                .allMatch(other -> other != null && other.keepAlive.isHeld());
    }

    private static String addressOn(byte[] cards, int member) {
        int start = member * CARD_BYTES + Integer.BYTES;
        return new String(cards, start + Integer.BYTES, ByteBuffer.wrap(cards).getInt(start), UTF_8);
    }

    /**
     * Tries the first call that {@link #meet} would make, since the rank that is called cannot see one fail.
     *
     * @return why it fails, or else nothing
     */
    public String tryToMeet(ProcessGroup group, byte[] cards) {
        for (int member = 0; member < group.size(); member++) {
            Acquaintance other = known.get(group.peer(member));
            if (other != null && !other.introduced && connector().isToCall(other.name.toString())) {
                return ports.whyUnreachable(addressOn(cards, member));
            }
        }
        return "";
    }

    /** Connects this rank to the members of a held group, whose business cards come in their order. They all do the same. */
    public void meet(ProcessGroup group, byte[] cards) {
        for (int member = 0; member < group.size(); member++) {
            int peer = group.peer(member);
            Acquaintance other = known.get(peer);
            if (other != null && !other.introduced) {
                other.introduced = true;
                other.host = peer - other.name.rank() + ByteBuffer.wrap(cards).getInt(member * CARD_BYTES);
                connector()
                        .start(
                                other.keepAlive,
                                peer,
                                other.name.toString(),
                                addressOn(cards, member),
                                reason -> lost(other, new LinkFailure(true, reason)),
                                () -> JobFiles.removeAfter(other.name.job(), other.name.rank(), other.isWholeJob));
            }
        }
        for (int peer : foreign(group)) {
            KeepAliveSession keepAlive = acquaintance(peer).keepAlive;
            progress.awaitExternal(() -> (keepAlive.isWatched() && messenger.link(peer) != null)
                    || messenger.failures().isDead(peer));
        }
    }

    /** Releases the group once no transfer that its communicator may have left behind is pending. */
    public void releaseWhenIdle(ProcessGroup group) {
        if (lingering.stream().anyMatch(earlier -> earlier.containsAll(group))) {
            release(group);
        } else {
            lingering.add(group);
        }
        releaseLingering();
    }

    private void releaseLingering() {
        if (messenger.pendingTransfers() == 0) {
            lingering.forEach(this::release);
            lingering.clear();
        }
    }

    /** Releases the group, waits until its members have done the same, and parts from those that neither end needs. */
    public void disconnect(ProcessGroup group) {
        List<KeepAliveSession> keepAlives = keepAlives(group);
        releaseLingering();
        release(group);
        keepAlives.forEach(KeepAliveSession::vote);
        keepAlives.forEach(keepAlive -> progress.awaitExternal(keepAlive::isAnswered));
    }

    /** {@return the keep-alive sessions with a held group's members from other jobs} */
    private List<KeepAliveSession> keepAlives(ProcessGroup group) {
        return Arrays.stream(foreign(group))
                .mapToObj(peer -> acquaintance(peer).keepAlive)
                .toList();
    }

    /** Each job counts as having hosts of its own, so that all ranks see the same. The numbers clash with none of ours. */
    public int hostOf(int peer) {
        return Integer.MAX_VALUE - acquaintance(peer).host;
    }

    private Acquaintance acquaintance(int peer) {
        return Objects.requireNonNull(known.get(peer));
    }

    private int[] foreign(ProcessGroup group) {
        return IntStream.range(0, group.size())
                .map(group::peer)
                .filter(peer -> peer >= job.size())
                .toArray();
    }

    /** Frees all that was kept for ranks that have left in order. */
    public void forgetTheGone() {
        Set<String> ended = new HashSet<>();
        for (int peer : List.copyOf(known.keySet())) {
            Acquaintance other = acquaintance(peer);
            if (other.keepAlive.isGone() && !other.keepAlive.isHeld()) {
                known.remove(peer);
                messenger.forgetPeer(peer);
                network.release(peer);
                ended.add(other.name.job());
            }
        }
        known.values().forEach(other -> ended.remove(other.name.job()));
        ended.forEach(directory::forget);
    }

    public void linkFailed(int peer, LinkFailure failure) {
        Acquaintance other = known.get(peer);
        if (other != null && !other.keepAlive.hasLetGo()) {
            lost(other, failure);
        }
    }

    private void lost(Acquaintance other, LinkFailure failure) {
        if (!outlive(other)) {
            trouble.lost(
                    "rank " + other.name.rank() + " of a connected job (" + other.name.job() + ")",
                    failure,
                    () -> outlive(other));
        }
    }

    /** {@return whether this rank goes on without the other} That one is then shut out, and takes this one for dead if it lives. */
    private boolean outlive(Acquaintance other) {
        boolean outlives = tolerance.isOn();
        if (outlives) {
            mourner.accept(other.peer);
            other.keepAlive.close();
        }
        return outlives;
    }

    /** Closes the ports, and tells the other jobs. {@return what is met once none of them needs this rank} */
    Condition leave() {
        messenger.departures().announce();
        ports.closeAll();
        List<Acquaintance> met =
                known.values().stream().filter(other -> other.introduced).toList();
        met.forEach(other -> other.keepAlive.leave());
        return () -> met.stream()
                .allMatch(other ->
                        other.keepAlive.isLoose() || messenger.failures().isReported(other.peer));
    }

    void close() {
        if (connector != null) {
            connector.close();
        }
    }
}
