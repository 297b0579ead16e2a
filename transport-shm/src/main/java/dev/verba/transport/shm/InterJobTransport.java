package dev.verba.transport.shm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.verba.engine.bootstrap.Deaths;
import dev.verba.engine.bootstrap.JobFiles;
import dev.verba.engine.os.Descriptors;
import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.LinkFailure;
import dev.verba.engine.transport.Negotiation;
import dev.verba.engine.transport.SocketTransport;
import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.TransportUnavailableException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Links to the ranks of other jobs on this host. They all write into one further mailbox, which has no lanes, each under a
 * seat number that this rank hands out. Its file stays until the end, since a guest may come at any time.
 */
final class InterJobTransport implements SocketTransport {
    /** A mailbox made for a host of one rank has only an inbox. */
    private static final int NO_LANES = 1;

    private record Failed(int peer, LinkFailure failure) {}

    private final TransportContext context;
    private final Path file;
    private final Arena arena;
    private final ShmAddress address;
    private final InboxReader reader;
    private final OpenClaim openClaim = new OpenClaim();

    /** A seat's entry is written before its guest learns the number, and so before any frame has it. */
    private final int[] peerOfSeat = new int[Queue.MAX_WRITERS];

    private final BitSet takenSeats = new BitSet();
    private final Set<InterJobLink> links = ConcurrentHashMap.newKeySet();
    private final ArrayDeque<Failed> untoldFailures = new ArrayDeque<>();
    private int lastSeat;

    private InterJobTransport(
            TransportContext context, Path file, Arena arena, ShmSegment mailbox, ShmAddress address) {
        this.context = context;
        this.file = file;
        this.arena = arena;
        this.address = address;
        boolean wipes = context.params().get(ShmProvider.WIPE).applies();
        this.reader = new InboxReader(mailbox.inbox(), peerOfSeat, wipes, (_, _) -> {});
    }

    static SocketTransport open(TransportContext context) throws TransportUnavailableException {
        Path file = JobFiles.guestMemory(
                context.bootstrap().jobId(), context.bootstrap().rank());
        long token = ThreadLocalRandom.current().nextLong() | 1;
        // Such a rank's life sign, by which another job may hear of its death, tells only of writes within its own.
        boolean singleCopy =
                ShmProvider.allowsSingleCopy(context) && !context.params().get(Deaths.TOLERATED);
        Arena arena = Arena.ofShared();
        try {
            if (singleCopy) {
                Yama.admitSiblings(context.bootstrap());
            }
            ShmSegment mailbox = ShmSegment.create(file, NO_LANES, token, arena);
            ShmAddress address =
                    new ShmAddress(token, ProcessHandle.current().pid(), singleCopy ? mailbox.tokenAddress() : 0);
            return new InterJobTransport(context, file, arena, mailbox, address);
        } catch (IOException e) {
            arena.close();
            file.toFile().delete();
            throw TransportUnavailableException.broken(ShmSegment.refusal(file, NO_LANES, e));
        }
    }

    @Override
    public Link negotiate(int peer, Negotiation negotiation) throws TransportUnavailableException, IOException {
        int seat = takeSeat(peer);
        Arena mapping = Arena.ofShared();
        try {
            ShmAddress theirs = ShmAddress.decode(negotiation.exchange(address.encode()));
            String theirFile = new String(
                    negotiation.exchange(file.getFileName().toString().getBytes(UTF_8)), UTF_8);
            ShmSegment mailbox = tryToMap(file.resolveSibling(theirFile), theirs, mapping);
            int offered = mailbox == null || seat == Queue.MAX_WRITERS ? -1 : seat;
            int seatThere = ByteBuffer.wrap(negotiation.exchange(
                            ByteBuffer.allocate(Integer.BYTES).putInt(offered).array()))
                    .getInt();
            if (mailbox == null || offered < 0 || seatThere < 0) {
                throw TransportUnavailableException.absent(
                        "the ranks cannot map each other's files, as on different hosts");
            }
            SingleCopy singleCopy = address.allowsSingleCopy() && theirs.allowsSingleCopy()
                    ? new SingleCopy(
                            theirs,
                            mapping,
                            context,
                            null,
                            failure -> untoldFailures.addLast(new Failed(peer, failure)))
                    : null;
            InterJobLink link = new InterJobLink(
                    new ShmLink(
                            mailbox,
                            seatThere,
                            openClaim,
                            ShmProvider.limits(context.params()),
                            singleCopy,
                            null,
                            null),
                    mapping,
                    seat);
            links.add(link);
            return link;
        } catch (TransportUnavailableException | IOException e) {
            mapping.close();
            freeSeat(seat);
            throw e;
        }
    }

    private static @Nullable ShmSegment tryToMap(Path theirFile, ShmAddress theirs, Arena mapping)
            throws Descriptors.ExhaustedException {
        try {
            return ShmSegment.open(theirFile, NO_LANES, theirs.token(), mapping);
        } catch (Descriptors.ExhaustedException e) {
            throw e;
        } catch (IOException _) {
            return null;
        }
    }

    /**
     * {@return a free seat, or {@link Queue#MAX_WRITERS} if there is none} Seats go round, so that a guest's last frames
     * are long read when another takes its place.
     */
    private synchronized int takeSeat(int peer) {
        lastSeat = takenSeats.nextClearBit(lastSeat + 1);
        if (lastSeat >= Queue.MAX_WRITERS) {
            lastSeat = takenSeats.nextClearBit(0);
        }
        if (lastSeat < Queue.MAX_WRITERS) {
            takenSeats.set(lastSeat);
            peerOfSeat[lastSeat] = peer;
        }
        return lastSeat;
    }

    private synchronized void freeSeat(int seat) {
        takenSeats.clear(seat);
    }

    @Override
    public int poll(FrameSink sink) {
        openClaim.abandon();
        Failed failed = untoldFailures.pollFirst();
        if (failed == null) {
            return reader.poll(sink);
        }
        sink.onLinkFailure(failed.peer, failed.failure);
        return 1;
    }

    @Override
    public void release(Link link) {
        if (link instanceof InterJobLink guest && links.remove(guest)) {
            openClaim.abandon();
            guest.close();
            freeSeat(guest.seat());
        }
    }

    @Override
    public void close() {
        links.forEach(this::release);
        file.toFile().delete();
        arena.close();
    }
}
