package dev.verba.engine.onesided;

import dev.verba.datatype.Cursor;
import dev.verba.datatype.Operator;
import dev.verba.datatype.Reduction;
import dev.verba.engine.comm.Communicator;
import dev.verba.engine.comm.RankServices;
import dev.verba.engine.diagnostics.Counter;
import dev.verba.engine.memory.Slab;
import dev.verba.engine.progress.Condition;
import java.util.Objects;

/** Does accesses to a window in shared memory, at once and with no help from the target. */
final class SharedCarrier implements Carrier {
    /** The most that an accumulate does before it lets other ranks in. */
    private static final int PIECE_BYTES = 16 << 10;

    private final RankServices services;
    private final SharedMapping mapping;
    private final long address;
    private final SharedLocks locks;
    private final Slab scratch;
    private final Counter accesses;
    private final Cursor whole = new Cursor();
    private final Update update = new Update();

    SharedCarrier(RankServices services, SharedMapping mapping) {
        this.services = services;
        this.mapping = mapping;
        this.address = mapping.whole().address();
        this.locks = new SharedLocks(address);
        this.scratch = services.takeScratch(PIECE_BYTES);
        this.accesses = services.diagnostics().counter("osc_shared_accesses");
        whole.openNative(address, mapping.whole().byteSize());
    }

    @Override
    public void carry(Access access) {
        requireMapped();
        Target target = access.target();
        switch (access.kind) {
            case LOCK_SHARED -> lock(access, target.rank, false);
            case LOCK_EXCLUSIVE -> lock(access, target.rank, true);
            case ABANDON_LOCK ->
                locks.abandon(target.rank, target.lock == Target.Lock.EXCLUSIVE, access.traffic.channel.rank());
            case UNLOCK -> locks.release(target.rank, target.lock == Target.Lock.EXCLUSIVE);
            case PUT, GET, ACCUMULATE, GET_ACCUMULATE, COMPARE_AND_SWAP -> move(access);
            case FLUSH, FLUSH_DIRECT, KEY -> throw new IllegalStateException(access.kind + " is for other windows");
        }
    }

    private void lock(Access access, int rank, boolean exclusive) {
        Communicator members = access.traffic.channel.members();
        long ticket = locks.claim(rank, exclusive);
        if (!locks.isGranted(rank, exclusive, ticket)) {
            Condition granted = () -> !isMapped() || locks.isGranted(rank, exclusive, ticket) || !access.checkRanks();
            services.progress().awaitExternal(Condition.of(granted, departures -> {
                int holder = isMapped() ? locks.blocker(rank, exclusive) : -1;
                return departures.supposesAllLeft()
                        || (holder >= 0 && departures.keepsLock(members.group().peer(holder)));
            }));
            requireMapped();
        }
    }

    /** The locks are reached by address, and a call that has waited may find that another thread has freed them. */
    private void requireMapped() {
        if (!isMapped()) {
            throw Window.freedMeanwhile();
        }
    }

    private boolean isMapped() {
        return mapping.whole().scope().isAlive();
    }

    @Override
    public boolean tryAtOnce(Access access) {
        move(access);
        return true;
    }

    /** Counts an access. {@return its address} */
    long access(int rank, long offset) {
        accesses.increment();
        return address + mapping.start(rank) + offset;
    }

    boolean tryFetchAndOp(int rank, long item, Reduction reduction, Cursor origin, Cursor result) {
        long bytes = origin.length();
        update.written.openNative(item, bytes);
        if (!locks.tryBeginUpdate(rank)) {
            return false;
        }
        try {
            result.unpack(item, bytes);
            reduction.combine(item, true, origin, update.written, bytes);
        } finally {
            locks.endUpdate(rank);
        }
        return true;
    }

    private void move(Access access) {
        long items = access(access.rank, access.offset);
        if (access.kind == RequestKind.PUT && access.contiguous) {
            access.origin.pack(items, access.bytes);
        } else if (access.kind == RequestKind.GET && access.contiguous) {
            access.result.unpack(items, access.bytes);
        } else {
            update(access, items);
        }
        access.checkBuffers();
    }

    private void update(Access access, long items) {
        update.open(
                whole, items - address, access.count, access.contiguous ? Reach.bytes() : access.type, access.bytes);
        switch (access.kind) {
            case PUT -> update.written.copyFrom(access.origin, access.bytes);
            case GET -> access.result.copyFrom(update.fetched, access.bytes);
            case COMPARE_AND_SWAP -> compareAndSwap(access);
            default -> accumulate(access, items);
        }
    }

    private void accumulate(Access access, long items) {
        Reduction reduction = Objects.requireNonNull(access.operator.on(access.element));
        int pieceBytes = access.bytes <= PIECE_BYTES ? PIECE_BYTES : PIECE_BYTES - PIECE_BYTES % reduction.unitBytes();
        // The window can stand for the packed operand, which saves packing the origin.
        boolean swapped =
                access.kind == RequestKind.ACCUMULATE && access.operator != Operator.REPLACE && access.contiguous;
        for (long done = 0; done < access.bytes; done += pieceBytes) {
            long bytes = Math.min(access.bytes - done, pieceBytes);
            if (access.hasOperands() && !swapped) {
                access.origin.pack(scratch.address(), bytes);
            }
            if (!access.checkBuffers()) {
                return;
            }
            if (!beginUpdate(access)) {
                return;
            }
            try {
                if (access.kind.fetches()) {
                    access.result.copyFrom(update.fetched, bytes);
                }
                if (swapped) {
                    reduction.combine(items + done, true, access.origin, update.written, bytes);
                } else if (access.hasOperands()) {
                    update.combine(reduction, scratch.address(), bytes);
                }
            } finally {
                locks.endUpdate(access.rank);
            }
        }
    }

    /** {@return false if a rank has died, perhaps with that lock} */
    private boolean beginUpdate(Access access) {
        while (!locks.tryBeginUpdate(access.rank)) {
            if (services.messenger().failures().isWatching()) {
                services.progress().poll();
            }
            if (!access.checkRanks()) {
                return false;
            }
        }
        return true;
    }

    private void compareAndSwap(Access access) {
        long operands = scratch.address();
        long oldValue = operands + 2 * access.bytes;
        access.origin.pack(operands, access.bytes);
        access.compare.pack(operands + access.bytes, access.bytes);
        if (!access.checkBuffers()) {
            return;
        }
        if (!beginUpdate(access)) {
            return;
        }
        update.compareAndSwap(operands, oldValue);
        locks.endUpdate(access.rank);
        access.result.unpack(oldValue, access.bytes);
    }

    @Override
    public void close() {
        services.messenger().scratch().release(scratch);
    }
}
