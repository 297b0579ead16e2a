package dev.verba.engine.p2p;

import dev.verba.datatype.Cursor;
import dev.verba.engine.progress.Composite;
import dev.verba.engine.progress.Departures;
import dev.verba.engine.progress.Interposer;
import dev.verba.engine.progress.Operation;
import dev.verba.engine.progress.Signal;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** A message whose partitions leave one by one, as they are marked ready. It can be started many times. */
public final class PartitionedSend extends Composite {
    private final Messenger messenger;
    private final Cursor data;
    private final int peer;
    private final long context;
    private final int rank;
    private final PartitionChannel channel = new PartitionChannel();
    private final BitSet ready = new BitSet();
    private final Signal allReady;
    private int readyCount;

    /** Tells the receiver of the channel at once, since the two ends pair up in the order in which they were made. */
    public PartitionedSend(
            Messenger messenger,
            Cursor data,
            int partitions,
            int peer,
            long context,
            int rank,
            int tag,
            @Nullable Interposer escort) {
        super(messenger.progress);
        this.messenger = messenger;
        this.data = data;
        this.peer = peer;
        this.context = context;
        this.rank = rank;
        this.allReady = new Signal(messenger.progress);
        channel.describe(messenger.takePartitionTags(partitions), partitions, data.length() / partitions);
        Send offer = messenger.newSend();
        channel.open(offer.data());
        offer.address(peer, context, PartitionChannel.offerSource(rank), tag, 0, false);
        offer.escortBy(escort);
        offer.start();
    }

    @Override
    public void start() {
        begin();
        ready.clear();
        readyCount = 0;
        launch(allReady);
    }

    public int partitions() {
        return channel.partitions();
    }

    public boolean isReady(int partition) {
        return ready.get(partition);
    }

    /** Sends a partition that has not been sent since the last start. */
    public void send(int partition) {
        ready.set(partition);
        Send send = messenger.newSend();
        send.data().openRange(data, partition * channel.partitionBytes(), channel.partitionBytes());
        send.address(peer, context, PartitionChannel.dataSource(rank), channel.tag(partition), 0, false);
        launch(send);
        if (++readyCount == partitions()) {
            allReady.give();
        }
    }

    @Override
    public boolean isHopeless(Departures departures) {
        return super.isHopeless(departures) || (readyCount < partitions() && departures.needsOwnCall());
    }

    @Override
    protected boolean startRound() {
        return false;
    }

    @Override
    protected void collect(Operation part) {
        part.recycle();
    }
}
