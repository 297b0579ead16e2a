package dev.verba.engine.p2p;

import dev.verba.datatype.Cursor;
import dev.verba.datatype.memory.Lease;
import dev.verba.engine.memory.Registration;
import dev.verba.engine.progress.Failure;
import dev.verba.engine.progress.Interposer;
import dev.verba.engine.progress.Operation;
import dev.verba.engine.transport.DirectAccess;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the two ends of a message have in common: the user's data, an id, and perhaps one zero-copy transfer. */
public abstract sealed class MessageTransfer extends Operation permits Send, Receive {
    static final int NO_ID = -1;

    final Messenger messenger;
    final Cursor data = new Cursor();
    Outgoing outgoing = new Turn();
    long context;

    /** What the peer calls this end in its frames. */
    int id = NO_ID;

    int peerIndex;
    int peerId;
    long peerAddress;
    long peerRkey;

    @Nullable
    Registration registration;

    /** Null unless a tool follows it. */
    @Nullable
    Interposer escort;

    private final DirectAccess.Completion completion = this::transferred;
    private boolean startingZeroCopy;
    private boolean zeroCopyPending;

    MessageTransfer(Messenger messenger) {
        super(messenger.progress);
        this.messenger = messenger;
    }

    /** {@return the cursor to open on the user's buffer before starting} */
    public final Cursor data() {
        return data;
    }

    /** Has every start followed, until it is recycled. */
    public final void escortBy(@Nullable Interposer follower) {
        if (follower != null) {
            escort = follower;
        }
    }

    /** Lets go of the buffer and the escort. */
    final void clear() {
        data.close();
        if (escort != null) {
            escort = null;
        }
    }

    final void withdraw() {
        markCancelled();
        if (escort != null) {
            escort.withdrawn();
        }
    }

    abstract boolean advance(Peer peer);

    /** Its place in a peer's queues. */
    private final class Turn implements Outgoing {
        @Override
        public boolean advance(Peer peer) {
            return MessageTransfer.this.advance(peer);
        }

        @Override
        public MessageTransfer transfer() {
            return MessageTransfer.this;
        }
    }

    /** {@return whether it could not end well without that peer} It is pending. */
    boolean needs(int peer) {
        return peerIndex == peer;
    }

    /** Its context has been cut. It fails, unless it has been matched. */
    abstract void interrupt(Failure why);

    /** Fails and ends it, whatever it was waiting for: its peer has died, and is out of every queue and transport. */
    void abandon(Failure why, Peer gone) {
        fail(why);
        zeroCopyPending = false;
    }

    /** {@return whether so many bytes of the data could move on this link with no copy} */
    final boolean mayLend(Peer peer, long bytes) {
        return Loans.mayLend(data, bytes, peer.directAccess(), isAttended());
    }

    /** {@return whether another thread could free the data, so that no peer should be left to take its time with it} */
    final boolean isInSharedArena() {
        Lease lease = data.lease();
        return lease != null && lease.owner() == null;
    }

    /** Takes it out of the queue in which it waits. */
    final void leave(OutgoingQueue queue) {
        queue.withdraw(outgoing);
        outgoing = new Turn();
    }

    /** {@return whether the first bytes of the data are now registered} It {@link #mayLend} them. */
    final boolean register(Peer peer, long bytes, boolean writable) {
        if (registration == null) {
            registration = messenger.loans().lend(data, bytes, Objects.requireNonNull(peer.directAccess()), writable);
        }
        return registration != null;
    }

    /** {@return false if there is no room} Unless {@link #isZeroCopyPending}, it has already completed. */
    final boolean tryZeroCopy(Peer peer, boolean read, long offset, long bytes) {
        DirectAccess direct = Objects.requireNonNull(peer.directAccess());
        Registration local = Loans.ofTransport(Objects.requireNonNull(registration));
        long address = data.rawAddress() + offset;
        zeroCopyPending = true;
        startingZeroCopy = true;
        boolean started = read
                ? direct.tryRead(local, address, peerRkey, peerAddress + offset, bytes, completion)
                : direct.tryWrite(local, address, peerRkey, peerAddress + offset, bytes, completion);
        startingZeroCopy = false;
        zeroCopyPending &= started;
        if (zeroCopyPending && id == NO_ID) {
            messenger.remember(this); // So that it is found if the peer dies.
        }
        return started;
    }

    final boolean isZeroCopyPending() {
        return zeroCopyPending;
    }

    private void transferred() {
        zeroCopyPending = false;
        if (!startingZeroCopy) {
            messenger.peer(peerIndex).submitControl(outgoing);
        }
    }

    final void open() {
        begin();
        data.rewind();
        messenger.pendingTransfers++;
    }

    /** Called when the peer will name this end no more. Completes once our last frame needs no further poll. */
    final void finish(Peer peer) {
        if (id != NO_ID) {
            messenger.forget(this);
        }
        if (registration != null) {
            registration.release();
            registration = null;
        }
        if (peer.isFlushed()) {
            close();
        } else {
            peer.closeWhenFlushed(this);
        }
    }

    final void close() {
        messenger.pendingTransfers--;
        complete();
    }
}
