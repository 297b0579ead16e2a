package dev.verba.engine.p2p;

import dev.verba.datatype.Cursor;
import dev.verba.datatype.Plan;
import dev.verba.datatype.Primitive;
import dev.verba.datatype.Type;
import dev.verba.datatype.memory.Lease;
import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.progress.Composite;
import dev.verba.engine.progress.Failure;
import dev.verba.engine.progress.Interposer;
import dev.verba.engine.progress.Operation;
import dev.verba.engine.progress.Progress;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A send that completes as soon as it has copied its message, and leaves the copy to be delivered. */
public final class BufferedSend extends Operation {
    private static final Plan BYTES = Type.of(Primitive.BYTE).compile();

    private final Messenger messenger;
    private final Supplier<BufferedSends> rooms;
    private final Cursor data = new Cursor();
    private final int peer;
    private final long context;
    private final int source;
    private final int tag;
    private final @Nullable Interposer escort;

    /** Each start asks anew which room it is to use. */
    public BufferedSend(
            Messenger messenger,
            Supplier<BufferedSends> rooms,
            int peer,
            long context,
            int source,
            int tag,
            @Nullable Interposer escort) {
        super(messenger.progress());
        this.messenger = messenger;
        this.rooms = rooms;
        this.peer = peer;
        this.context = context;
        this.source = source;
        this.tag = tag;
        this.escort = escort;
    }

    /** {@return the message, to be opened} */
    public Cursor data() {
        return data;
    }

    @Override
    public void start() {
        begin();
        Lease lease = data.lease();
        if (lease != null && lease.isAlive() && !lease.isUsableHere()) {
            throw new Mistake(
                    ErrorClass.BUFFER, "The buffer's arena is confined to another thread. Start the send there.");
        }
        Failure obstacle =
                peer == Messenger.NOBODY ? null : messenger.failures().obstacle(context, peer);
        if (obstacle != null) {
            fail(obstacle);
        } else if (peer != Messenger.NOBODY) {
            long bytes = data.length();
            BufferedSends room = rooms.get();
            BufferedSends.Claim claim = room.reserve(bytes, progress);
            Send send;
            try {
                send = copy(bytes);
            } catch (RuntimeException | Error e) {
                room.release(claim); // Or detaching would wait for a message that was never made.
                throw e;
            }
            new Delivery(progress, room, claim, send).start();
        }
        complete();
    }

    private Send copy(long bytes) {
        byte[] copy = new byte[Math.toIntExact(bytes)];
        Send send = messenger.newSend();
        send.address(peer, context, source, tag, 0, false);
        send.data().open(copy, bytes, BYTES, false);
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

        Delivery(Progress progress, BufferedSends room, BufferedSends.Claim claim, Send send) {
            super(progress);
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
