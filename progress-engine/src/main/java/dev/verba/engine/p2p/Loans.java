package dev.verba.engine.p2p;

import dev.verba.datatype.Cursor;
import dev.verba.datatype.memory.Lease;
import dev.verba.datatype.memory.UserMemory;
import dev.verba.engine.memory.Registration;
import dev.verba.engine.progress.Condition;
import dev.verba.engine.progress.Departures;
import dev.verba.engine.progress.EngineLock;
import dev.verba.engine.transport.DirectAccess;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Lends the user's memory to cards, kernels and peers, which use it by address. Memory that can be freed is lent only for as
 * long as that cannot happen: a confined arena's while its owner waits for the operation, and a shared arena's by making
 * its {@code close} wait for the loan. Only a card is worth that; other links copy about as fast as they lend.
 */
public final class Loans {
    /** Each message searches them. A later call's buffers are registered message by message. */
    private static final int MOST_DECLARED = 64;

    private final Messenger messenger;
    private final List<WholeBuffer> declared = new ArrayList<>(0);

    private final Map<MemorySegment.Scope, Account> accounts = new ConcurrentHashMap<>();

    Loans(Messenger messenger) {
        this.messenger = messenger;
    }

    /**
     * {@return whether the cursor's remaining bytes are worth lending on that link, and may be}
     *
     * @param attended whether the thread that started the operation stays in the engine until it completes
     */
    public static boolean mayLend(Cursor data, long bytes, @Nullable DirectAccess direct, boolean attended) {
        if (direct == null || bytes < direct.minBytes() || data.owner() == null || data.rawAddress() == 0) {
            return false;
        }
        Lease lease = data.lease();
        return lease == null || (lease.isAlive() && (lease.owner() != null ? attended : direct.isOneSided()));
    }

    /** The caller must {@link #withdraw} it when its last message has completed. */
    public void declare(WholeBuffer whole) {
        if (declared.size() < MOST_DECLARED) {
            declared.add(whole);
        }
    }

    public void withdraw(WholeBuffer whole) {
        declared.remove(whole);
        whole.release();
    }

    /** Registers bytes that it {@link #mayLend}. {@return null if that cannot be done now} */
    public @Nullable Registration lend(Cursor data, long bytes, DirectAccess direct, boolean writable) {
        Lease lease = data.lease();
        for (int i = 0; i < declared.size() && direct.isOneSided(); i++) {
            WholeBuffer whole = declared.get(i);
            if (whole.serves(data, bytes, writable)) {
                Registration made = lend(whole, lease, whole.bytes, direct, whole.writable);
                whole.refused = made == null;
                if (made != null) {
                    // The closing of a shared arena must not have to wait for the whole call.
                    if (!(made instanceof Loan)) {
                        whole.holdLike(made, direct);
                    }
                    return made;
                }
            }
        }
        return lend(data, lease, bytes, direct, writable);
    }

    private @Nullable Registration lend(
            UserMemory data, @Nullable Lease lease, long bytes, DirectAccess direct, boolean writable) {
        if (lease == null || lease.owner() != null) {
            return direct.register(data, bytes, writable);
        }
        Loan loan = open(lease, data.rawAddress(), bytes, false);
        return loan == null ? null : loan.cover(direct.register(data, bytes, writable));
    }

    /** {@return the transport's own registration behind one from {@link #lend}} */
    public static Registration ofTransport(Registration lent) {
        return lent instanceof Loan loan ? Objects.requireNonNull(loan.registration) : lent;
    }

    /**
     * Exposes a window's memory for as long as the program likes. Closing its arena ends the key at once.
     *
     * @return null if that cannot be done
     */
    public @Nullable Registration expose(Cursor memory, DirectAccess direct) {
        Lease lease = memory.lease();
        if (lease == null) {
            return direct.expose(memory.rawAddress(), memory.length());
        }
        Loan loan = open(lease, memory.rawAddress(), memory.length(), true);
        return loan == null ? null : loan.cover(direct.expose(memory.rawAddress(), memory.length()));
    }

    private @Nullable Loan open(Lease lease, long address, long bytes, boolean revocable) {
        if (lease.owner() != null || !lease.isAlive()) {
            return null;
        }
        Account account = accounts.computeIfAbsent(lease.scope(), scope -> new Account(this, scope));
        Loan loan = new Loan(account, revocable);
        if (account.guard(lease, address, bytes) && account.add(loan)) {
            return loan;
        }
        if (account.guarded.isEmpty()) {
            accounts.remove(lease.scope());
        }
        return null;
    }

    /** Closes one of the library's own arenas, whose memory the program has had, once none of that is on loan. */
    public void close(Arena arena) {
        Account account = accounts.get(arena.scope());
        if (account != null && account.close()) {
            settle(account);
        }
        if (arena.scope().isAlive()) {
            arena.close();
        }
    }

    private void settle(Account account) {
        for (Loan loan : List.copyOf(account.loans)) {
            if (loan.revocable) {
                loan.release();
            }
        }
        messenger.progress.await(new Condition() {
            private boolean noticed;

            @Override
            public boolean isMet() {
                return account.isSettled();
            }

            @Override
            public boolean isHopeless(Departures departures) {
                if (!noticed) {
                    noticed = true;
                    messenger.diagnostics.notice(
                            "freeing memory waits for a peer, which has been told to write a message into"
                                    + " it and does so in its next MPI call. Wait for the request before freeing its buffer.");
                }
                return false;
            }
        });
    }

    /** Runs on the thread that closes the arena. */
    private void beforeFree(Account account) {
        accounts.remove(account.scope);
        if (!account.close()) {
            return;
        }
        EngineLock lock = messenger.progress.lock();
        if (lock.isHeldHere()) {
            messenger.trouble.broken(
                    new IllegalStateException("A callback, such as a reduction, has closed an arena whose"
                            + " memory is in transfer. Wait for the operations on that memory first."));
        }
        try (var _ = lock.enter()) {
            settle(account);
        }
    }

    /** The transports have closed, so nothing is on loan any more. */
    void close() {
        accounts.values().forEach(Account::writeOff);
        accounts.clear();
    }

    /** One shared arena's loans. The thread that closes the arena looks at it without the engine's lock. */
    private static final class Account implements Runnable {
        final MemorySegment.Scope scope;
        final Set<Loan> loans = new HashSet<>();

        /** The ends of disjoint ranges, by their starts, that had been allocated when the arena was last given an action. */
        final TreeMap<Long, Long> guarded = new TreeMap<>();

        /** Null once the rank has left, since the arena holds this until it closes. */
        private volatile @Nullable Loans lender;

        private boolean closed;

        Account(Loans lender, MemorySegment.Scope scope) {
            this.lender = lender;
            this.scope = scope;
        }

        /** An arena frees what it allocated after an action before it runs that, so each allocation needs one. */
        boolean guard(Lease lease, long address, long bytes) {
            Map.Entry<Long, Long> known = guarded.lowerEntry(address + bytes);
            if (known != null && known.getValue() > address) {
                return true;
            }
            if (!lease.beforeFree(this)) {
                return false;
            }
            guarded.put(address, address + bytes);
            return true;
        }

        @Override
        public void run() {
            Loans open = lender;
            if (open != null) {
                open.beforeFree(this);
            }
        }

        synchronized boolean add(Loan loan) {
            return !closed && loans.add(loan);
        }

        synchronized void remove(Loan loan) {
            loans.remove(loan);
        }

        /** Refuses further loans. {@return whether any is out} */
        synchronized boolean close() {
            closed = true;
            return !loans.isEmpty();
        }

        synchronized boolean isSettled() {
            return loans.isEmpty();
        }

        synchronized void writeOff() {
            lender = null;
            loans.clear();
        }
    }

    private final class Loan implements Registration {
        final boolean revocable;
        private final Account account;
        private @Nullable Registration registration;

        Loan(Account account, boolean revocable) {
            this.account = account;
            this.revocable = revocable;
        }

        @Nullable
        Registration cover(@Nullable Registration made) {
            registration = made;
            if (made == null) {
                release();
            }
            return made == null ? null : this;
        }

        @Override
        public long key() {
            return Objects.requireNonNull(registration).key();
        }

        @Override
        public void release() {
            if (registration != null) {
                registration.release();
                registration = null;
            }
            account.remove(this);
            messenger.progress.noteEvent();
        }
    }
}
