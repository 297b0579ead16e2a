package dev.verba.engine.onesided;

import dev.verba.datatype.Cursor;
import dev.verba.engine.comm.RankServices;
import dev.verba.engine.diagnostics.Counter;
import dev.verba.engine.memory.Registration;
import dev.verba.engine.p2p.Casualties;
import dev.verba.engine.p2p.Loans;
import dev.verba.engine.progress.Condition;
import dev.verba.engine.progress.Failure;
import dev.verba.engine.progress.Operation;
import dev.verba.engine.transport.DirectAccess;
import dev.verba.engine.transport.Link;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Puts and gets of a contiguous part of a window, done by the network card with no help from the target. A long
 * off-heap buffer is registered; any other passes through a few registered slots.
 */
final class RdmaAccess {
    private static final int SLOT_BYTES = 8 << 10;
    private static final int SLOTS = 16;

    private final RankServices services;
    private final Counter puts;
    private final Counter gets;
    private final ArrayDeque<Piece> freeSlots = new ArrayDeque<>();
    private final Condition slotIsFree = () -> !freeSlots.isEmpty();

    /** The slots, and the pieces in place that are under way. */
    private final Set<Piece> pieces = new LinkedHashSet<>();

    private @Nullable Arena arena;
    private @Nullable Registration slots;

    RdmaAccess(RankServices services) {
        this.services = services;
        this.puts = services.diagnostics().counter("osc_card_puts");
        this.gets = services.diagnostics().counter("osc_card_gets");
    }

    /** {@return false, having moved nothing, if the access has to go by message} */
    boolean tryCarry(Access access) {
        boolean plain = (access.kind == RequestKind.PUT || access.kind == RequestKind.GET) && access.contiguous;
        DirectAccess direct = plain || access.kind == RequestKind.FLUSH_DIRECT ? reach(access) : null;
        if (direct == null) {
            return false;
        }
        Target target = access.target();
        if (!plain) {
            // A read cannot pass the writes before it.
            target.writtenDirectly = false;
            access.launch(takeSlot().aim(direct, target, 0, 1, true));
            return true;
        }
        boolean reading = access.kind == RequestKind.GET;
        Cursor data = reading ? access.result : access.origin;
        if (!tryInPlace(access, direct, data, reading)) {
            carryThroughSlots(access, direct, data, reading);
        }
        target.writtenDirectly |= !reading;
        (reading ? gets : puts).increment();
        return true;
    }

    /** {@return the way to the target's memory, if there is one} */
    private @Nullable DirectAccess reach(Access access) {
        Target target = access.target();
        if (target.offer == Target.Offer.NONE) {
            return null;
        }
        Link link = services.awaitLinkUnlessDead(target.peer);
        DirectAccess direct = link == null ? null : link.directAccess();
        if (direct == null || !direct.isOneSided() || !registerSlots(direct)) {
            target.offer = Target.Offer.NONE;
        } else if (target.offer == Target.Offer.UNKNOWN) {
            access.traffic.ask(target, RequestKind.KEY);
        }
        return target.offer == Target.Offer.KEY ? direct : null;
    }

    private boolean registerSlots(DirectAccess direct) {
        if (arena == null) {
            arena = Windows.newArena(services);
            MemorySegment memory = arena.allocate((long) SLOTS * SLOT_BYTES, SLOT_BYTES);
            slots = direct.expose(memory.address(), memory.byteSize());
            for (int i = 0; slots != null && i < SLOTS; i++) {
                freeSlots.add(new Piece(slots, memory.address() + (long) i * SLOT_BYTES, true));
            }
            pieces.addAll(freeSlots);
        }
        return slots != null;
    }

    private boolean tryInPlace(Access access, DirectAccess direct, Cursor data, boolean reading) {
        Registration registration = Loans.mayLend(data, access.bytes, direct, false)
                ? services.messenger().loans().lend(data, access.bytes, direct, reading)
                : null;
        if (registration == null) {
            return false;
        }
        access.registration = registration;
        Piece whole = new Piece(Loans.ofTransport(registration), data.rawAddress(), false);
        pieces.add(whole);
        access.launch(whole.aim(direct, access.target(), access.offset, access.bytes, reading));
        return true;
    }

    private void carryThroughSlots(Access access, DirectAccess direct, Cursor data, boolean reading) {
        for (long done = 0; done < access.bytes; done += SLOT_BYTES) {
            long bytes = Math.min(SLOT_BYTES, access.bytes - done);
            Piece piece = takeSlot();

            if (reading) {
                piece.destination.openRange(data, done, bytes);
            } else {
                data.pack(piece.address, bytes);
            }
            if (!access.checkBuffers()) {
                piece.recycle();
                return;
            }
            access.launch(piece.aim(direct, access.target(), access.offset + done, bytes, reading));
        }
    }

    private Piece takeSlot() {
        services.progress().await(slotIsFree);
        return freeSlots.removeLast();
    }

    void abandonTheDead() {
        List.copyOf(pieces).forEach(Piece::abandonIfDead);
    }

    void close() {
        if (slots != null) {
            slots.release();
        }
        if (arena != null) {
            Windows.close(services, arena);
        }
    }

    /** One read or write. Starting it waits for room on the link. */
    private final class Piece extends Operation implements DirectAccess.Completion {
        final long address;

        /** Where a read's bytes go from the slot. Otherwise empty. */
        final Cursor destination = new Cursor();

        private final Registration local;
        private final boolean isSlot;
        private final Condition posted = this::tryPost;
        private @Nullable DirectAccess direct;
        private long key;
        private long peerAddress;
        private long bytes;
        private boolean reading;
        private int peer;
        private boolean withCard;

        Piece(Registration local, long address, boolean isSlot) {
            super(services.progress());
            this.local = local;
            this.address = address;
            this.isSlot = isSlot;
        }

        Piece aim(DirectAccess way, Target target, long offset, long length, boolean isRead) {
            direct = way;
            peer = target.peer;
            key = target.key;
            peerAddress = target.address + offset;
            bytes = length;
            reading = isRead;
            return this;
        }

        @Override
        public void start() {
            begin();
            services.progress().awaitExternal(posted);
        }

        private boolean tryPost() {
            DirectAccess way = Objects.requireNonNull(direct);
            withCard = true;
            boolean taken = abandonIfDead()
                    || (reading
                            ? way.tryRead(local, address, key, peerAddress, bytes, this)
                            : way.tryWrite(local, address, key, peerAddress, bytes, this));
            withCard &= taken;
            return taken;
        }

        boolean abandonIfDead() {
            Casualties failures = services.messenger().failures();
            if (!withCard || !failures.isDead(peer)) {
                return false;
            }
            withCard = false;
            fail(failures.deathOf(peer));
            complete();
            return true;
        }

        @Override
        public void transferred() {
            withCard = false;
            if (!progress.confinement().allows(destination)) {
                progress.confinement().putOff(destination, this::transferred);
                return;
            }
            destination.unpack(address, destination.length());
            if (!destination.isAlive()) {
                fail(Failure.BUFFER_CLOSED);
            }
            complete();
        }

        @Override
        public void recycle() {
            destination.close();
            if (isSlot) {
                freeSlots.addLast(this);
            } else {
                pieces.remove(this);
            }
        }
    }
}
