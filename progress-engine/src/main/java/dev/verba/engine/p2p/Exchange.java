package dev.verba.engine.p2p;

import dev.verba.datatype.Cursor;
import dev.verba.datatype.Primitive;
import dev.verba.datatype.Type;
import dev.verba.engine.progress.Composite;
import dev.verba.engine.progress.Operation;
import dev.verba.engine.progress.Receipt;

/** A send and a receive that run together, even on the same buffer. */
public final class Exchange extends Composite implements Receipt {
    private final Messenger messenger;
    private Send send;
    private Receive receive;
    private boolean started;

    private Exchange(Messenger messenger, Send send, Receive receive) {
        super(messenger.progress);
        this.messenger = messenger;
        this.send = send;
        this.receive = receive;
    }

    /** Takes over two operations that are ready to start. */
    public static Exchange of(Messenger messenger, Send send, Receive receive) {
        Exchange spare = messenger.spareExchanges.take();
        if (spare == null) {
            return new Exchange(messenger, send, receive);
        }
        spare.send = send;
        spare.receive = receive;
        return spare;
    }

    @Override
    public void start() {
        begin();
        if (send.data().hasSameStart(receive.data())) {
            replaceWithCopy(send.data());
        }
        started = false;
        run();
    }

    /** A cursor whose memory has been freed stays as it is, so that its send fails. */
    static void replaceWithCopy(Cursor outgoing) {
        long bytes = outgoing.length();
        Cursor copy = new Cursor();
        long[] words = new long[Math.toIntExact(Math.ceilDiv(bytes, Long.BYTES))];
        copy.open(words, bytes, Type.of(Primitive.BYTE).compile(), true);
        copy.copyFrom(outgoing, bytes);
        if (outgoing.isAlive()) {
            outgoing.openRange(copy, 0, bytes);
        }
    }

    @Override
    protected boolean startRound() {
        if (started) {
            return false;
        }
        started = true;
        adopt(send);
        adopt(receive);
        send.start();
        receive.start();
        return true;
    }

    @Override
    protected void collect(Operation part) {}

    @Override
    public int source() {
        return receive.source();
    }

    @Override
    public int tag() {
        return receive.tag();
    }

    @Override
    public long receivedBytes() {
        return receive.receivedBytes();
    }

    @Override
    public void recycle() {
        send.recycle();
        receive.recycle();
        messenger.spareExchanges.give(this);
    }
}
