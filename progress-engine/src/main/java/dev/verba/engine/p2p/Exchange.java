package dev.verba.engine.p2p;

import dev.verba.engine.progress.Composite;
import dev.verba.engine.progress.Failure;
import dev.verba.engine.progress.Operation;
import dev.verba.engine.progress.Receipt;
import org.jspecify.annotations.Nullable;

/**
 * A send and a receive that run together, even on the same buffer. The receive then overwrites only what the send has read,
 * and keeps in scratch memory whatever arrives sooner. That is little while both messages flow, but it must be all of the one
 * that arrives if the other's receive is posted late: its sender may not be kept waiting for that.
 */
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
        if (send.peerIndex != Messenger.NOBODY && send.data().hasSameStart(receive.data())) {
            send.follower = receive;
            receive.leader = send;
        }
        started = false;
        run();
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
    public int note() {
        return receive.note();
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

    @Override
    public @Nullable Failure impediment() {
        return receive.impediment();
    }
}
