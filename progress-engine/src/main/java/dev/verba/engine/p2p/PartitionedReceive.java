package dev.verba.engine.p2p;

import dev.verba.datatype.Cursor;
import dev.verba.engine.progress.Composite;
import dev.verba.engine.progress.Failure;
import dev.verba.engine.progress.Interposer;
import dev.verba.engine.progress.Operation;
import dev.verba.engine.progress.Receipt;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Receives a {@link PartitionedSend}, whose partitions may be of another size. It can be started many times. */
public final class PartitionedReceive extends Composite implements Receipt {
    private final Messenger messenger;
    private final Cursor data;
    private final int partitions;
    private final int peer;
    private final long context;
    private final int source;
    private final int tag;
    private final PartitionChannel channel = new PartitionChannel();
    private final Receive offer;

    /** Which of the sender's partitions are here. */
    private final BitSet arrived = new BitSet();

    private boolean posted;
    private long receivedBytes;

    public PartitionedReceive(
            Messenger messenger,
            Cursor data,
            int partitions,
            int peer,
            long context,
            int source,
            int tag,
            @Nullable Interposer escort) {
        super(messenger.progress);
        this.messenger = messenger;
        this.data = data;
        this.partitions = partitions;
        this.peer = peer;
        this.context = context;
        this.source = source;
        this.tag = tag;
        offer = messenger.newReceive();
        channel.open(offer.data());
        offer.address(context, source == Messenger.NOBODY ? source : PartitionChannel.offerSource(source), tag, peer);
        offer.escortBy(escort);
        offer.start();
    }

    @Override
    public void start() {
        begin();
        arrived.clear();
        posted = false;
        receivedBytes = 0;
        if (offer.isMet()) {
            run();
        } else {
            adopt(offer);
        }
    }

    @Override
    protected boolean startRound() {
        if (posted) {
            return false;
        }
        posted = true;
        Failure unmatched = offer.failure();
        if (unmatched != null) {
            fail(unmatched);
            return false;
        }
        long sentBytes = channel.partitions() * channel.partitionBytes();
        if (sentBytes > data.length()) {
            fail(Failure.truncated(source, sentBytes, data.length()));
        }
        for (int partition = 0; partition < channel.partitions(); partition++) {
            long from = Math.min(partition * channel.partitionBytes(), data.length());
            Receive receive = messenger.newReceive();
            receive.data().openRange(data, from, Math.min(channel.partitionBytes(), data.length() - from));
            receive.address(context, PartitionChannel.dataSource(source), channel.tag(partition), peer);
            launch(receive);
        }
        return true;
    }

    @Override
    protected void collect(Operation part) {
        if (posted && part instanceof Receive receive) {
            if (receive.tag() != Messenger.ANY) {
                arrived.set((receive.tag() - channel.tag(0)) & Integer.MAX_VALUE);
            }
            receivedBytes += receive.receivedBytes();
            receive.recycle();
        }
    }

    public int partitions() {
        return partitions;
    }

    /** {@return whether all of one of this end's partitions is here} */
    public boolean hasArrived(int partition) {
        long bytes = data.length() / partitions;
        if (!posted || isMet() || bytes == 0 || channel.partitionBytes() == 0) {
            return isMet();
        }
        long first = partition * bytes / channel.partitionBytes();
        long last = ((partition + 1) * bytes - 1) / channel.partitionBytes();
        return last < channel.partitions() && arrived.nextClearBit((int) first) > last;
    }

    @Override
    public int source() {
        return source;
    }

    @Override
    public int tag() {
        return source == Messenger.NOBODY ? Messenger.ANY : tag;
    }

    @Override
    public long receivedBytes() {
        return receivedBytes;
    }
}
