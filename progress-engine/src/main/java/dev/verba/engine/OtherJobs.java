package dev.verba.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.bootstrap.PublishedNames;
import dev.verba.engine.group.Directory;
import dev.verba.engine.group.Group;
import dev.verba.engine.p2p.Messenger;
import dev.verba.engine.progress.Condition;
import dev.verba.engine.progress.Progress;
import dev.verba.engine.transport.LinkFailure;
import dev.verba.engine.transport.Network;
import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.connect.PortConnection;
import dev.verba.engine.transport.connect.PortListener;
import dev.verba.engine.transport.tie.Port;
import dev.verba.engine.transport.tie.Tie;
import dev.verba.engine.transport.tie.TieMaker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The ranks of other jobs that this one has met, and its ports. Any two members of a communicator that are in different
 * jobs have a {@link Tie} and a link, from the call that first put them in one. The lock is held.
 */
public final class OtherJobs {
    /** The size of {@link #card}. */
    public static final int CARD_BYTES = 2 * Integer.BYTES + PortListener.MAX_NAME_CHARS;

    private static final int MAX_PORTS = 1024;

    private static final class Acquaintance {
        final Tie tie = new Tie();
        final Directory.Name name;
        boolean introduced;
        int host;

        Acquaintance(Directory.Name name) {
            this.name = name;
        }
    }

    private final TransportContext context;
    private final Bootstrap job;
    private final Network network;
    private final Messenger messenger;
    private final Directory directory;
    private final Progress progress;
    private final Errands errands;
    private final JobTrouble trouble;
    private final Map<Integer, Acquaintance> known = new HashMap<>();
    private final Map<String, Port> ports = new HashMap<>();
    private final PublishedNames names;
    private @Nullable TieMaker maker;

    OtherJobs(
            TransportContext context,
            Network network,
            Messenger messenger,
            Directory directory,
            Progress progress,
            JobTrouble trouble) {
        this.context = context;
        this.job = context.bootstrap();
        this.network = network;
        this.messenger = messenger;
        this.directory = directory;
        this.progress = progress;
        this.errands = new Errands(progress, trouble);
        this.trouble = trouble;
        this.names = new PublishedNames(job.jobId());
    }

    public Errands errands() {
        return errands;
    }

    public PublishedNames names() {
        return names;
    }

    public Port openPort() throws IOException {
        if (ports.size() == MAX_PORTS) {
            throw new IOException("this rank has " + MAX_PORTS + " open, which is the limit; close some");
        }
        Port port = new Port(context);
        ports.put(port.name(), port);
        return port;
    }

    /** {@return the open port of this rank that has the name, or null} */
    public @Nullable Port port(String name) {
        return ports.get(name);
    }

    public void closePort(Port port) {
        ports.remove(port.name());
        port.close();
    }

    /** Waits until the port's owner accepts. */
    public PortConnection connect(String portName) throws IOException {
        return errands.run(() -> Port.connect(context, portName));
    }

    /** {@return what the ranks of other jobs need to know of this one} */
    public byte[] card() {
        byte[] address = maker().address().getBytes(UTF_8);
        return ByteBuffer.allocate(CARD_BYTES)
                .putInt(job.hostRanks()[0])
                .putInt(address.length)
                .put(address)
                .array();
    }

    private TieMaker maker() {
        if (maker == null) {
            try {
                maker = new TieMaker(context, directory.name(job.rank()).toString(), network.foreignLinkMaker());
            } catch (IOException e) {
                trouble.lost("other jobs", new LinkFailure(false, "cannot listen on " + e.getMessage()));
                throw new UncheckedIOException(e);
            }
        }
        return maker;
    }

    /** Keeps the group's members from other jobs connected until a matching {@link #release}. */
    public void hold(Group group) {
        for (int peer : foreign(group)) {
            known.computeIfAbsent(peer, _ -> new Acquaintance(directory.name(peer)))
                    .tie
                    .hold();
        }
    }

    public void release(Group group) {
        ties(group).forEach(Tie::release);
        forgetTheGone();
    }

    /** {@return whether all of the group's members from other jobs are in some communicator with this rank} */
    public boolean holdsAll(Group group) {
        return Arrays.stream(foreign(group))
                .mapToObj(known::get)
                .allMatch(other -> other != null && other.tie.isHeld());
    }

    /** Ties this rank to the members of a held group, whose cards come in their order. They all do the same. */
    public void meet(Group group, byte[] cards) {
        for (int member = 0; member < group.size(); member++) {
            int peer = group.peer(member);
            Acquaintance other = known.get(peer);
            if (other != null && !other.introduced) {
                ByteBuffer card = ByteBuffer.wrap(cards, member * CARD_BYTES, CARD_BYTES);
                other.introduced = true;
                other.host = peer - other.name.rank() + card.getInt();
                byte[] address = new byte[card.getInt()];
                card.get(address);
                maker().start(
                                other.tie,
                                peer,
                                other.name.toString(),
                                new String(address, UTF_8),
                                reason -> lost(other, new LinkFailure(true, reason)));
            }
        }
        for (int peer : foreign(group)) {
            Tie tie = acquaintance(peer).tie;
            progress.awaitExternal(() -> tie.isWatched() && messenger.link(peer) != null);
        }
    }

    /** Waits until the other ends of these released ties have done the same, and parts from those that neither needs. */
    public void disconnect(List<Tie> ties) {
        ties.forEach(Tie::vote);
        ties.forEach(tie -> progress.awaitExternal(tie::isAnswered));
    }

    /** {@return the ties to a held group's members from other jobs} */
    public List<Tie> ties(Group group) {
        return Arrays.stream(foreign(group))
                .mapToObj(peer -> acquaintance(peer).tie)
                .toList();
    }

    /** Each job counts as having hosts of its own, so that all ranks see the same. The numbers clash with none of ours. */
    int hostOf(int peer) {
        return Integer.MAX_VALUE - acquaintance(peer).host;
    }

    private Acquaintance acquaintance(int peer) {
        return Objects.requireNonNull(known.get(peer));
    }

    private int[] foreign(Group group) {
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
            if (other.tie.isGone() && !other.tie.isHeld()) {
                known.remove(peer);
                messenger.forgetPeer(peer);
                network.release(peer);
                ended.add(other.name.job());
            }
        }
        known.values().forEach(other -> ended.remove(other.name.job()));
        ended.forEach(directory::forget);
    }

    void linkFailed(int peer, LinkFailure failure) {
        Acquaintance other = known.get(peer);
        if (other != null && !other.tie.hasLetGo()) {
            lost(other, failure);
        }
    }

    private void lost(Acquaintance other, LinkFailure failure) {
        trouble.lost("rank " + other.name.rank() + " of a connected job (" + other.name.job() + ")", failure);
    }

    void closePorts() {
        names.close();
        List.copyOf(ports.values()).forEach(this::closePort);
    }

    /** Closes the ports, and tells the other jobs. {@return what is met once none of them needs this rank} */
    Condition leave() {
        messenger.departures().announce();
        closePorts();
        List<Tie> ties = known.values().stream()
                .filter(other -> other.introduced)
                .map(other -> other.tie)
                .toList();
        ties.forEach(Tie::leave);
        return () -> ties.stream().allMatch(Tie::isLoose);
    }

    void close() {
        if (maker != null) {
            maker.close();
        }
    }
}
