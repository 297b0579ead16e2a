package dev.verba.engine.onesided;

import dev.verba.datatype.Cursor;
import dev.verba.datatype.Plan;
import dev.verba.datatype.Reduction;
import dev.verba.engine.comm.Channel;
import dev.verba.engine.comm.RankServices;
import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.p2p.Messenger;
import dev.verba.engine.progress.Failure;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** One rank's end of a window. {@link Windows} makes them. */
public final class Window {
    /** What every rank knows of the others: bytes, and bytes in a unit of displacement. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared or changed.
    record Shape(long[] sizes, long[] units) {}

    /**
     * This rank's memory.
     *
     * @param arena closed with the window, if the memory is the library's
     * @param segment the library's memory, or else an empty segment
     * @param bytes covers the memory, and holds its owner
     */
    record Own(@Nullable Arena arena, MemorySegment segment, Cursor bytes) {}

    private final Flavor flavor;
    private final int rank;
    private final Shape shape;
    private final Own own;
    private final @Nullable SharedMapping mapping;
    private final AttachedMemory blocks = new AttachedMemory();
    private final @Nullable Server server;
    private final Carrier carrier;
    private final OriginAccesses traffic;
    private final Epochs epochs;
    private final RankServices services;
    private volatile boolean freed;

    /** Whether it has neither been freed nor lost a rank. */
    private volatile boolean usable = true;

    Window(
            RankServices services,
            Channel channel,
            Flavor flavor,
            Shape shape,
            Own own,
            @Nullable SharedMapping mapping) {
        this.flavor = flavor;
        this.rank = channel.rank();
        this.shape = shape;
        this.own = own;
        this.services = services;
        this.mapping = mapping;
        Exposure exposure = new Exposure();
        if (mapping != null) {
            server = null;
            carrier = new SharedCarrier(services, mapping);
        } else {
            if (flavor != Flavor.DYNAMIC) {
                blocks.add(0, own.bytes);
            }
            RkeyService keys = new RkeyService(services.messenger(), own.bytes);
            server = new Server(services, channel, exposure, blocks, keys);
            RdmaAccess card = flavor == Flavor.DYNAMIC ? null : new RdmaAccess(services);
            carrier = new MessageCarrier(services, channel, server, card);
            server.start();
        }
        traffic = new OriginAccesses(services, channel, carrier);
        epochs = new Epochs(services, channel, traffic, exposure, flavor == Flavor.SHARED);
        channel.members().needingAll(this::lose);
    }

    private void lose(Failure death) {
        usable = false;
        if (traffic.death == null) {
            traffic.death = death;
        }
        carrier.abandonTheDead();
    }

    /** {@return whether it has neither been freed nor lost a rank} Any thread may ask. */
    public boolean isUsable() {
        return usable;
    }

    public void requireAllAlive() {
        traffic.requireAllAlive();
    }

    static Mistake freedMeanwhile() {
        return new Mistake(ErrorClass.RMA_SYNC, "Another thread has freed the window. Free it after its last use.");
    }

    public Flavor flavor() {
        return flavor;
    }

    public Epochs epochs() {
        return epochs;
    }

    public long sizeBytes(int member) {
        return shape.sizes[member];
    }

    public int unitBytes(int member) {
        return (int) shape.units[member];
    }

    /** {@return the address of this rank's memory, or 0 if it has none} */
    public long address() {
        return own.bytes.rawAddress();
    }

    /** {@return the memory that the library has allocated for a rank, or an empty segment if this rank cannot load it} */
    public MemorySegment memoryOf(int member) {
        if (own.arena == null) {
            throw new Mistake(
                    ErrorClass.RMA_FLAVOR,
                    "The window's memory is the program's own. Only Win.allocate and Win.allocateShared hand out memory.");
        }
        return mapping != null ? mapping.part(member) : member == rank ? own.segment : own.segment.asSlice(0, 0);
    }

    /**
     * Adds a block to a dynamic window.
     *
     * @param bytes covers the block at that address
     */
    public void attach(long address, Cursor bytes) {
        requireDynamic();
        blocks.add(address, bytes);
    }

    public void detach(long address) {
        requireDynamic();
        blocks.remove(address);
    }

    private void requireDynamic() {
        if (flavor != Flavor.DYNAMIC) {
            throw new Mistake(ErrorClass.RMA_FLAVOR, "The window is not dynamic. Make it with new Win(info, comm).");
        }
    }

    /**
     * {@return where those bytes of a rank's part are, for an access that the caller does itself, or 0} That takes shared
     * memory, bytes within the part, and an epoch that needs no waiting.
     */
    public long addressOf(int member, long displacement, long bytes, boolean writing) {
        if (!(carrier instanceof SharedCarrier shared) || member < 0 || member >= shape.sizes.length || freed) {
            return 0;
        }
        epochs.stored |= writing;
        long offset = Reach.product(displacement, shape.units[member]);
        return displacement >= 0 && offset <= shape.sizes[member] - bytes && epochs.isOpen(traffic.target(member))
                ? shared.access(member, offset)
                : 0;
    }

    /** Updates what is at an {@linkplain #addressOf address} of that member's. {@return false if another rank is at it} */
    public boolean tryFetchAndOp(int member, long address, Reduction reduction, Cursor origin, Cursor result) {
        return ((SharedCarrier) carrier).tryFetchAndOp(member, address, reduction, origin, result);
    }

    public Access newAccess() {
        return traffic.newAccess();
    }

    /**
     * Checks an access and starts it. If this throws, nothing has been touched.
     *
     * @param watched whether the caller will wait for it and recycle it; otherwise it may not touch it again
     */
    public void issue(Access access, boolean watched) {
        access.watched = watched;
        Target target = null;
        Plan plan = access.type.compile();
        if (access.rank != Messenger.NOBODY && measure(access, plan)) {
            locate(access, plan);
            carrier.prepare(access);
            target = traffic.target(access.rank);
            traffic.awaitRoom();
            access.permit = epochs.admit(target);
            if (freed) {
                throw freedMeanwhile();
            }
            epochs.stored = true;
            if (!watched && access.tryAtOnce(carrier, target)) {
                return;
            }
        }
        access.startOn(target);
    }

    /** As in a message, the source says how much moves, and it must fit. {@return whether that is anything} */
    private static boolean measure(Access access, Plan plan) {
        long targetBytes = Reach.product(access.count, plan.size());
        access.targetBytes = targetBytes;
        long originBytes = access.origin.length();
        if (access.hasOperands()) {
            requireFit("origin", originBytes, "target", targetBytes);
        }
        if (access.kind.fetches()) {
            requireFit("target", targetBytes, "receiving buffer", access.result.length());
            if (access.hasOperands()) {
                requireFit("target", targetBytes, "origin", originBytes);
            }
        }
        access.bytes = access.kind.fetches() ? targetBytes : originBytes;
        return access.bytes > 0;
    }

    private static void requireFit(String source, long sourceBytes, String sink, long sinkBytes) {
        if (sourceBytes > sinkBytes) {
            throw new Mistake(
                    ErrorClass.TRUNCATE,
                    "The count and datatype of the " + source + " make " + sourceBytes + " bytes, but those of the "
                            + sink + " only " + sinkBytes + ". Make them describe the same values.");
        }
    }

    /** Only the target knows what a dynamic window holds. */
    private void locate(Access access, Plan plan) {
        long offset = Reach.product(access.displacement, shape.units[access.rank]);
        boolean plain = plan.isPlain(access.count);
        long low = plain ? offset : Reach.low(offset, access.count, access.type);
        long high = plain ? Reach.sum(offset, access.targetBytes) : Reach.high(offset, access.count, access.type);
        if (low < 0 || high > (flavor == Flavor.DYNAMIC ? Long.MAX_VALUE - 1 : shape.sizes[access.rank])) {
            throw outOfRange(access, low, high);
        }
        access.contiguous = plain || plan.isContiguous(access.count);
        access.offset = access.contiguous ? low : offset;
        if (access.contiguous) {
            access.count = high - low;
        }
    }

    private Mistake outOfRange(Access access, long low, long high) {
        return new Mistake(
                ErrorClass.RMA_RANGE,
                "At displacement " + access.displacement + ", in units of " + shape.units[access.rank]
                        + " bytes, the access reaches from byte " + low + " to byte " + high
                        + (flavor == Flavor.DYNAMIC
                                ? ". Use an address from MPI.getAddress on the target."
                                : ", but rank " + access.rank + " has " + shape.sizes[access.rank]
                                        + " bytes in the window. Check the displacement and the count."));
    }

    /** {@return whether it has been freed} Any thread may ask. */
    public boolean isFreed() {
        return freed;
    }

    /** {@return whether the memory is the program's, which may reuse it as soon as a free has returned} */
    public boolean hasProgramsMemory() {
        return own.arena == null;
    }

    /** Completes this rank's accesses. Once every rank has, call {@link #endFree}. */
    public void beginFree() {
        if (traffic.death == null) {
            epochs.groups().requireClosed();
        }
        usable = false;
        freed = true;
        epochs.close();
    }

    /** Once this returns, the program's memory is never touched again. Accesses that still come are refused. */
    public void withdrawProgramsMemory() {
        if (hasProgramsMemory() && server != null) {
            server.withdrawMemory();
        }
    }

    /**
     * It may throw an access's error after the window has gone.
     *
     * @param allHaveCome false if a death has kept the ranks from meeting, so that each frees it alone
     */
    public void endFree(boolean allHaveCome) {
        if (!allHaveCome && server != null) {
            server.outwaitCards();
        }
        VarHandle.fullFence();
        carrier.close();
        own.bytes.close();
        if (own.arena != null) {
            Windows.close(services, own.arena);
        }
        if (allHaveCome && traffic.death == null) {
            traffic.throwAnyError();
        }
    }
}
