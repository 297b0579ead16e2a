package dev.verba.engine.comm;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.collective.Collectives;
import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.group.ContextMint;
import dev.verba.engine.group.Directory;
import dev.verba.engine.group.ProcessGroup;
import dev.verba.engine.p2p.BufferedSend;
import dev.verba.engine.p2p.BufferedSends;
import dev.verba.engine.p2p.Casualties;
import dev.verba.engine.p2p.Notices;
import dev.verba.engine.p2p.Wildcard;
import dev.verba.engine.progress.Failure;
import dev.verba.engine.progress.Interposer;
import dev.verba.engine.progress.Operation;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A group as one of its members sees it, with a space of messages of its own and all that hangs on that. Its contexts are
 * the same on every member, and never reused.
 */
public final class Communicator {
    // Added to the context of the program's messages.
    private static final int COLLECTIVES = 1;
    private static final int CHANNEL = 2;
    private static final int PARTITIONS = 3;
    private static final int BOTH_SIDES = 4;
    private static final int NO_COLLECTIVES = 7;

    final RankServices services;

    private final long context;
    private final ProcessGroup group;
    private final int rank;
    private final @Nullable ProcessGroup remote;

    private @Nullable VirtualTopology topology;
    private @Nullable Neighbours neighbours;
    private @Nullable BufferedSends sessionRoom;

    // Its resources, made on first use.
    private @Nullable Collectives collectives;
    private @Nullable Communicator bothSides;
    private @Nullable BufferedSends ownRoom;
    private @Nullable Unattended unattended;

    private @Nullable Survivors survivors;
    private boolean holdsOtherJobs;

    /** Null unless all its use ends with a member's death, and not only its collectives. It then hears of that. */
    private @Nullable Consumer<Failure> mourner;

    /** Its handle and its persistent requests: all that can still post a receive. */
    private int holders = 1;

    Communicator(RankServices services, long context, ProcessGroup group, int rank, @Nullable ProcessGroup remote) {
        this.services = services;
        this.context = context;
        this.group = group;
        this.rank = rank;
        this.remote = remote;
        services.recovery().enrol(this);
    }

    public static Communicator world(RankServices services) {
        Bootstrap job = services.bootstrap();
        return new Communicator(services, ContextMint.WORLD, ProcessGroup.range(0, job.size()), job.rank(), null);
    }

    public static Communicator self(RankServices services) {
        return new Communicator(
                services,
                ContextMint.SELF,
                ProcessGroup.range(services.bootstrap().rank(), 1),
                0,
                null);
    }

    public long context() {
        return context;
    }

    /** {@return the context that keeps collectives apart from the user's messages} */
    public long collectiveContext() {
        return context + COLLECTIVES;
    }

    public long partitionContext() {
        return context + PARTITIONS;
    }

    /** {@return every context of the communicator that has this one} */
    static long[] allContexts(long context) {
        return LongStream.range(context, context + ContextMint.CONTEXTS)
                .filter(each -> each != Notices.CONTEXT)
                .toArray();
    }

    long channelContext() {
        return context + CHANNEL;
    }

    public ProcessGroup group() {
        return group;
    }

    /** {@return this process's rank in the group} */
    public int rank() {
        return rank;
    }

    public int size() {
        return group.size();
    }

    /** {@return the other group of an intercommunicator, or null} */
    public @Nullable ProcessGroup remote() {
        return remote;
    }

    /** {@return the group whose ranks name sources and destinations} */
    public ProcessGroup peers() {
        return remote != null ? remote : group;
    }

    /** {@return whether the peer is in either group} */
    boolean has(int peer) {
        return group.rankOf(peer) != ProcessGroup.ABSENT || peers().rankOf(peer) != ProcessGroup.ABSENT;
    }

    /** {@return the peers that a wildcard source stands for} */
    public Wildcard wildcard() {
        return new Wildcard() {
            @Override
            public IntStream get() {
                return IntStream.range(0, peers().size()).map(peers()::peer);
            }

            @Override
            public @Nullable Failure unacknowledgedDeath() {
                return services.messenger().failures().deathCount() == 0
                        ? null
                        : survivors().unacknowledgedDeath();
            }
        };
    }

    public Survivors survivors() {
        if (survivors == null) {
            survivors = new Survivors(this);
        }
        return survivors;
    }

    /** Has the listener hear at once of each member's death, which then ends its channel too. For protocols that need every member. */
    public Communicator needingAll(Consumer<Failure> listener) {
        mourner = listener;
        services.recovery().firstDeathIn(this).ifPresent(listener);
        return this;
    }

    /** A member has just died. Collectives that are under way go on, but no more can begin. */
    void mourn(Failure death) {
        // A rank that has seen the death may skip a call, and its next must not be taken for that one.
        collectives = collectives().duplicate(context | NO_COLLECTIVES);
        services.messenger().failures().cut(death, context | NO_COLLECTIVES);
        if (mourner != null) {
            mourner.accept(death);
        }
    }

    /** Ends what cannot go on without a member. */
    void breakDown(Failure death) {
        Casualties failures = services.messenger().failures();
        if (mourner == null) {
            failures.cut(death, collectiveContext());
        } else {
            failures.cut(death, collectiveContext(), channelContext());
        }
        if (holders == 0) {
            services.recovery().release(context);
        }
    }

    public @Nullable VirtualTopology topology() {
        return topology;
    }

    /** {@return null unless it has a topology} */
    public @Nullable Neighbours neighbours() {
        return neighbours;
    }

    public Channel channel() {
        return new Channel(this);
    }

    public Collectives collectives() {
        if (collectives == null) {
            collectives = new Collectives(services.collectives(), collectiveContext(), group, rank, remote);
        }
        return collectives;
    }

    /** {@return the room for buffered sends of the session that it came from, if it came from one} */
    public @Nullable BufferedSends sessionRoom() {
        return sessionRoom;
    }

    /** {@return its own room for buffered sends, to which nothing need be attached} */
    public BufferedSends ownRoom() {
        if (ownRoom == null) {
            ownRoom = new BufferedSends();
        }
        return ownRoom;
    }

    public BufferedSend newBufferedSend(int peer, int tag, @Nullable Interposer escort) {
        return new BufferedSend(services.messenger(), this::roomInUse, peer, context, rank, tag, escort);
    }

    private BufferedSends roomInUse() {
        if (ownRoom != null && ownRoom.isAttached()) {
            return ownRoom;
        }
        return sessionRoom != null && sessionRoom.isAttached() ? sessionRoom : services.bufferedSends();
    }

    /** {@return this, or for an intercommunicator both its groups, in an order on which they agree} */
    Communicator allMembers() {
        if (remote == null) {
            return this;
        }
        if (bothSides == null) {
            Directory names = services.directory();
            bothSides = remote.size() == 0 || names.name(group.peer(0)).compareTo(names.name(remote.peer(0))) < 0
                    ? new Communicator(services, context + BOTH_SIDES, group.union(remote), rank, null)
                    : new Communicator(services, context + BOTH_SIDES, remote.union(group), remote.size() + rank, null);
        }
        return bothSides;
    }

    /** {@return a broadcast, ready to start, that leaves a new context in the array on both sides} */
    Operation announceContext(long[] announced) {
        Communicator all = allMembers();
        if (all.rank == 0) {
            announced[0] = services.mintContext();
        }
        return all.channel().broadcast(announced, 0);
    }

    /** {@return a context on which all members have agreed} Disjoint communicators that are made together can share it. */
    long newContext() {
        long[] announced = new long[1];
        channel().run(announceContext(announced));
        return checked(announced[0]);
    }

    static long checked(long context) {
        if (context == RankServices.NO_CONTEXT) {
            throw noContextLeft();
        }
        return context;
    }

    static Mistake noContextLeft() {
        return new Mistake(
                ErrorClass.OTHER,
                "The leading rank has made 2^41 / (the job's size) communicators, which is the limit. Reuse them.");
    }

    /** {@return a communicator of this one's session, or null if this rank is not in the group} */
    @Nullable
    Communicator child(
            long newContext, ProcessGroup members, @Nullable ProcessGroup others, @Nullable VirtualTopology layout) {
        int own = members.rankOf(services.bootstrap().rank());
        return own == ProcessGroup.ABSENT
                ? null
                : new Communicator(services, newContext, members, own, others).open(sessionRoom, layout);
    }

    /** {@return the same ranks with other messages, for the library's own use} Every member calls it. */
    public Communicator privateDuplicate() {
        return withContext(newContext()).open(null, null).needingAll(_ -> {});
    }

    Communicator duplicate(long newContext) {
        Communicator duplicate = withContext(newContext).open(sessionRoom, null);
        duplicate.topology = topology;
        duplicate.neighbours = neighbours;
        return duplicate;
    }

    /** {@return the same ranks, sharing all that grows with their number} Unless opened, it must not outlive this one. */
    Communicator withContext(long newContext) {
        Communicator twin = new Communicator(services, newContext, group, rank, remote);
        if (twin.collectives == null && collectives != null) {
            twin.collectives = collectives.duplicate(twin.collectiveContext());
        }
        twin.bothSides = bothSides == null ? null : bothSides.withContext(newContext + BOTH_SIDES);
        return twin;
    }

    /** Ends its making. Members from other jobs stay connected until {@link #releaseOtherJobs}. */
    Communicator open(@Nullable BufferedSends session, @Nullable VirtualTopology layout) {
        sessionRoom = session;
        topology = layout;
        neighbours = layout == null ? null : layout.neighboursOf(rank);
        if (services.directory().hasMetOthers() && spansJobs()) {
            holdsOtherJobs = true;
            services.otherJobs().get().hold(group.union(peers()));
        }
        return this;
    }

    boolean spansJobs() {
        return !isOwnJobs(group) || !isOwnJobs(peers());
    }

    boolean isOwnJobs(ProcessGroup members) {
        return ProcessGroup.range(0, services.bootstrap().size()).containsAll(members);
    }

    /** {@return whether one that spans jobs is an intercommunicator whose sides each lie in one} All members agree. */
    private boolean isBetweenJobs() {
        IntStream others = IntStream.range(0, peers().size()).map(peers()::peer);
        return isOwnJobs(group)
                && others.mapToObj(peer -> services.directory().name(peer).job())
                                .distinct()
                                .count()
                        == 1;
    }

    public void releaseOtherJobs() {
        if (holdsOtherJobs) {
            holdsOtherJobs = false;
            services.otherJobs().get().releaseWhenIdle(group.union(peers()));
        }
    }

    /** Notes an operation whose request has been freed before it completed. */
    public void leaveUnattended(Operation operation) {
        if (unattended == null) {
            unattended = new Unattended();
        }
        unattended.add(operation);
    }

    /** Keeps its messages until a matching {@link #release}. */
    public void hold() {
        holders++;
    }

    /** The last release purges the messages that nobody has received, and those that are still to come. */
    public void release() {
        if (--holders == 0) {
            services.messenger().retire(context);
            services.recovery().release(context);
        }
    }

    public void free() {
        releaseOtherJobs();
        release();
    }

    /** Frees it once no rank has an operation left that the program can no longer wait for. */
    public void disconnect() {
        if (unattended != null) {
            services.progress().await(unattended);
        }
        // Between two jobs, parting is a barrier already, and one that the other job's Finalize also meets.
        if (!holdsOtherJobs || !isBetweenJobs()) {
            channel().runDespiteFailures(allMembers().channel().barrier());
        }
        if (holdsOtherJobs) {
            holdsOtherJobs = false;
            services.otherJobs().get().disconnect(group.union(peers()));
        }
        release();
    }
}
