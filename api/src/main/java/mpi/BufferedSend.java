package mpi;

import dev.verba.api.hook.Hook;
import dev.verba.datatype.Cursor;
import dev.verba.datatype.memory.Lease;
import dev.verba.engine.p2p.Send;
import dev.verba.engine.progress.Composite;
import dev.verba.engine.progress.Failure;
import dev.verba.engine.progress.Interposer;
import dev.verba.engine.progress.Operation;
import org.jspecify.annotations.Nullable;

/** A send that completes as soon as it has copied its message, and leaves the copy to be delivered. */
final class BufferedSend extends Operation {
    private final CommState comm;
    private final Cursor data = new Cursor();
    private final int dest;
    private final int tag;
    private final @Nullable Interposer escort = Hook.escort();

    BufferedSend(CommState comm, @Nullable Object buffer, long offset, long count, Datatype type, int dest, int tag) {
        super(comm.rank.progress);
        this.comm = comm;
        this.dest = dest;
        this.tag = tag;
        // The send is made at each start, but a persistent request is refused when it is set up.
        comm.destination(dest, tag);
        data.openAt(buffer, offset, count, Datatype.planOf(type), false);
    }

    @Override
    public void start() {
        begin();
        Lease lease = data.lease();
        if (lease != null && lease.isAlive() && !lease.isUsableHere()) {
            throw new Mistake(
                    MPI.ERR_BUFFER, "The buffer's arena is confined to another thread. Start the send there.");
        }
        if (dest != MPI.PROC_NULL) {
            long bytes = data.length();
            BufferedSends room = comm.roomForBufferedSends();
            BufferedSends.Claim claim = room.reserve(bytes, comm.rank.progress);
            Send send;
            try {
                send = copy(bytes);
            } catch (RuntimeException | Error e) {
                room.release(claim); // Or detaching would wait for a message that was never made.
                throw e;
            }
            new Delivery(comm.rank, room, claim, send).start();
        }
        complete();
    }

    private Send copy(long bytes) {
        Send send = comm.newSend(new byte[Math.toIntExact(bytes)], 0, bytes, MPI.BYTE, dest, tag, false);
        send.escortBy(escort);
        data.seek(0);
        send.data().copyFrom(data, bytes);
        if (!data.isAlive()) {
            fail(Failure.BUFFER_CLOSED);
            send.data().openRange(data, 0, bytes); // So it fails too, and so does its receive.
        }
        return send;
    }

    /** Gives the room back when the copy has left. */
    private static final class Delivery extends Composite {
        private final BufferedSends room;
        private final BufferedSends.Claim claim;
        private final Send send;

        Delivery(LocalRank rank, BufferedSends room, BufferedSends.Claim claim, Send send) {
            super(rank.progress);
            this.room = room;
            this.claim = claim;
            this.send = send;
        }

        @Override
        public void start() {
            room.track(claim, send);
            launch(send);
        }

        @Override
        protected boolean startRound() {
            return false;
        }

        @Override
        protected void collect(Operation part) {
            room.release(claim);
            send.recycle();
        }
    }
}
