package dev.verba.transport.shm;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.bootstrap.Deaths;
import dev.verba.engine.bootstrap.JobFiles;
import dev.verba.engine.os.Descriptors;
import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.HostTransport;
import dev.verba.engine.transport.LifeSigns;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.LinkFailure;
import dev.verba.engine.transport.LinkLimits;
import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.TransportUnavailableException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Receives in this rank's mailbox, and makes links into those of the other ranks on its host. */
final class ShmTransport implements HostTransport {

    private record Failed(int peer, LinkFailure failure) {}

    private final TransportContext context;
    private final int[] hostRanks;
    private final Arena arena;
    private final ShmSegment mailbox;
    private final ShmAddress address;
    private final LinkLimits limits;
    private final Map<Integer, ShmLink> links = new HashMap<>();
    private final Set<Integer> failedPeers = new HashSet<>();
    private final ArrayDeque<Failed> untoldFailures = new ArrayDeque<>();
    private final OpenClaim openClaim = new OpenClaim();
    private final InboxReader inbox;
    private final Lanes lanes;
    private final boolean triesWiping;
    private final @Nullable RobustLifeSigns lifeSigns;
    private boolean closed;

    private ShmTransport(
            TransportContext context, int[] hostRanks, Arena arena, ShmSegment mailbox, ShmAddress address) {
        this.context = context;
        this.hostRanks = hostRanks;
        this.arena = arena;
        this.mailbox = mailbox;
        this.address = address;
        this.limits = ShmProvider.limits(context.params());
        Wiping wiping = context.params().get(ShmProvider.WIPE);
        boolean wipes = wiping.applies();
        this.triesWiping = wipes && wiping == Wiping.AUTO;
        this.lanes = new Lanes(mailbox, hostRanks, wipes, links);
        this.inbox = lanes.inbox;
        this.lifeSigns = context.params().get(Deaths.TOLERATED) ? new RobustLifeSigns(mailbox.lifeSign()) : null;
    }

    static ShmTransport open(TransportContext context) throws TransportUnavailableException {
        Bootstrap job = context.bootstrap();
        int[] hostRanks = job.hostRanks();
        if (hostRanks.length > Queue.MAX_WRITERS) {
            throw TransportUnavailableException.broken(
                    "this host has " + hostRanks.length + " ranks, and the limit is " + Queue.MAX_WRITERS);
        }
        Path file = JobFiles.sharedMemory(job.jobId(), job.rank());
        long token = ThreadLocalRandom.current().nextLong() | 1;
        boolean singleCopy = ShmProvider.allowsSingleCopy(context);
        Arena arena = Arena.ofShared();
        try {
            if (singleCopy) {
                Yama.admitSiblings(job);
            }
            ShmSegment mailbox = ShmSegment.create(file, hostRanks.length, token, arena);
            long pid = ProcessHandle.current().pid();
            ShmAddress address = new ShmAddress(token, pid, singleCopy ? mailbox.tokenAddress() : 0);
            return new ShmTransport(context, hostRanks, arena, mailbox, address);
        } catch (IOException e) {
            arena.close();
            delete(file);
            throw TransportUnavailableException.broken(ShmSegment.refusal(file, hostRanks.length, e));
        }
    }

    @Override
    public byte[] address() {
        return address.encode();
    }

    @Override
    public void attach(int peer, byte[] published) throws TransportUnavailableException {
        ShmAddress theirs = ShmAddress.decode(published);
        Path file = JobFiles.sharedMemory(context.bootstrap().jobId(), peer);
        ShmSegment theirMailbox;
        try {
            theirMailbox = ShmSegment.open(file, hostRanks.length, theirs.token(), arena);
        } catch (IOException e) {
            throw TransportUnavailableException.broken("could not map rank " + peer + "'s file: "
                    + (e instanceof Descriptors.ExhaustedException ? e.getMessage() : e));
        }
        int ownIndex = hostIndex(context.bootstrap().rank());
        theirMailbox.markMapped(ownIndex);
        if (lifeSigns != null) {
            lifeSigns.watch(peer, theirMailbox.lifeSign());
        }
        SingleCopy singleCopy = address.allowsSingleCopy() && theirs.allowsSingleCopy()
                ? new SingleCopy(theirs, arena, context, lifeSigns, failure -> fail(peer, failure))
                : null;
        ReplyCells replies = mailbox.replyCells(ownIndex, theirMailbox, hostIndex(peer), peer);
        links.put(
                peer,
                new ShmLink(
                        theirMailbox,
                        ownIndex,
                        openClaim,
                        limits,
                        singleCopy,
                        replies,
                        triesWiping ? new WipeTrial() : null));
    }

    @Override
    public Link link(int peer) throws TransportUnavailableException {
        ShmLink link = links.get(peer);
        if (link == null || !mailbox.isMappedBy(hostIndex(peer))) {
            throw TransportUnavailableException.broken("rank " + peer + " could not map this rank's file");
        }
        return link;
    }

    @Override
    public @Nullable LifeSigns lifeSigns() {
        return lifeSigns;
    }

    @Override
    public void finishAttaching() {
        delete(JobFiles.sharedMemory(
                context.bootstrap().jobId(), context.bootstrap().rank()));
    }

    @Override
    public int poll(FrameSink sink) {
        if (closed) {
            return 0;
        }
        openClaim.abandon();
        int work = inbox.poll(sink);
        for (QueueReader lane : lanes.open) {
            work += lane.poll(sink);
        }
        return untoldFailures.isEmpty() ? work : work + tellFailure(sink);
    }

    private void fail(int peer, LinkFailure failure) {
        if (failedPeers.add(peer)) {
            untoldFailures.addLast(new Failed(peer, failure));
        }
    }

    private int tellFailure(FrameSink sink) {
        Failed failed = untoldFailures.removeFirst();
        sink.onLinkFailure(failed.peer(), failed.failure());
        return 1;
    }

    private int hostIndex(int rank) {
        return Arrays.binarySearch(hostRanks, rank);
    }

    @Override
    public void close() {
        finishAttaching();
        openClaim.abandon();
        closed = true;
        if (lifeSigns != null) {
            lifeSigns.withdraw();
        }
        arena.close();
    }

    private static void delete(Path file) {
        try {
            Files.deleteIfExists(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
