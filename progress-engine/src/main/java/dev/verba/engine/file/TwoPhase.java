package dev.verba.engine.file;

import dev.verba.engine.comm.Channel;
import dev.verba.engine.memory.Scratch;
import dev.verba.engine.p2p.MessageTransfer;
import dev.verba.engine.p2p.Receive;
import dev.verba.engine.p2p.Send;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Two-phase access. The file is cut into windows of the buffer's size, dealt out to the aggregators in turn. In a round,
 * each aggregator handles one window and exchanges one message with each rank that has data in it. Both ends work out
 * from the view which bytes those are, so no list of offsets is ever made or sent.
 *
 * <p>Cost of a round: one small all-reduce, which skips to the next byte that any rank wants and spreads any failure.
 */
final class TwoPhase {
    /** Bytes of one rank's view, or this rank's bytes for one aggregator. */
    record Share(int rank, Stretch stretch) {}

    private static final long NONE = Long.MAX_VALUE;

    private final JointOperation operation;
    private final Channel channel;
    private final UserData data;
    private final List<Share> clients;
    private final boolean writing;
    private final Aggregators aggregators;
    private final int aggregatorCount;
    private final long windowBytes;
    private final Scratch scratch;
    private Stretch rest;

    // This round's buffers. One that the round needs is missing only if this rank has failed.
    private @Nullable AggregationBuffer window;
    private long staging;

    /** @param clients all of each rank's access, or nothing if this rank is no aggregator */
    TwoPhase(JointOperation operation, UserData data, Stretch own, List<Share> clients, boolean writing) {
        this.operation = operation;
        this.channel = operation.channel;
        this.data = data;
        this.rest = own;
        this.clients = clients;
        this.writing = writing;
        ParallelFile file = operation.file;
        aggregators = Objects.requireNonNull(file.aggregators);
        aggregatorCount = file.tuning().aggregators();
        windowBytes = file.tuning().bufferBytes();
        scratch = file.newScratch();
        operation.ifInterrupted = scratch::release;
    }

    void nextRound() {
        scratch.release();
        // Converted data waits in a buffer, so a round takes no more of it than that holds.
        boolean limited = data.isConverted() && rest.bytes() > windowBytes;
        long[] bounds = {
            rest.isEmpty() ? NONE : rest.firstOffset(),
            limited ? rest.after(windowBytes).firstOffset() : NONE
        };
        operation.agree(bounds, () -> {
            if (bounds[0] != NONE) {
                round(bounds[0], Math.min(bounds[1], (bounds[0] / windowBytes + aggregatorCount) * windowBytes));
            }
        });
    }

    private void round(long low, long high) {
        Stretch own = rest.before(high);
        rest = rest.after(own.bytes());
        List<Share> shares = sharesOfMyWindow(low, high);
        window = null;
        staging = 0;
        operation.attempt(() -> {
            if (!shares.isEmpty()) {
                window = new AggregationBuffer(
                        operation.file.store(),
                        scratch,
                        shares.stream().map(Share::stretch).toList());
            }
            if (data.isConverted() && !own.isEmpty()) {
                staging = scratch.take(own.bytes());
            }
        });
        if (writing) {
            write(own, shares);
        } else {
            moveWindow(AggregationBuffer::reading, () -> scatter(own, shares));
        }
    }

    /** A rank that has failed still exchanges every message, but with no data. */
    private void write(Stretch own, List<Share> shares) {
        for (Share share : shares) {
            Receive receive = channel.receive(share.rank, FileOperation.DATA_TAG);
            if (window != null) {
                window.open(receive.data(), share.stretch);
            }
            operation.launch(receive);
        }

        if (staging != 0) {
            operation.attempt(() -> data.pack(staging, own.bytes()));
        }
        for (Share share : byAggregator(own)) {
            Send send = channel.send(share.rank, FileOperation.DATA_TAG, 0);
            openOwn(send, share.stretch, own);
            operation.launch(send);
        }
        operation.then(() -> {
            if (operation.starved) {
                nextRound();
            } else {
                moveWindow(full -> full.writing(operation.file.sievesWrites()), this::nextRound);
            }
        });
    }

    private void moveWindow(Function<AggregationBuffer, Disk.Task> plan, Runnable next) {
        AggregationBuffer mine = window;
        if (mine == null) {
            next.run();
            return;
        }
        Disk.Task[] task = {() -> true};
        operation.attempt(() -> task[0] = plan.apply(mine));
        operation.onDisk(mine.manner(), task[0], next);
    }

    private void scatter(Stretch own, List<Share> shares) {
        for (Share share : byAggregator(own)) {
            Receive receive = channel.receive(share.rank, FileOperation.DATA_TAG);
            openOwn(receive, share.stretch, own);
            operation.launch(receive);
        }
        for (Share share : shares) {
            Send send = channel.send(share.rank, FileOperation.DATA_TAG, 0);
            if (window != null && operation.error == null) {
                window.open(send.data(), share.stretch);
            }
            operation.launch(send);
        }
        operation.then(() -> {
            if (staging != 0 && !operation.starved) {
                operation.attempt(() -> data.unpack(staging, own.bytes()));
            }
            nextRound();
        });
    }

    private void openOwn(MessageTransfer message, Stretch part, Stretch own) {
        if (operation.error != null) {
            return;
        }
        if (staging == 0) {
            data.lend(message.data(), part.bytes());
        } else {
            message.data().openNative(staging + part.start() - own.start(), part.bytes());
        }
    }

    private List<Share> byAggregator(Stretch own) {
        List<Share> shares = new ArrayList<>();
        for (Stretch left = own; !left.isEmpty(); ) {
            long index = left.firstOffset() / windowBytes;
            Stretch part = left.before((index + 1) * windowBytes);
            shares.add(new Share(aggregators.rankAt((int) (index % aggregatorCount)), part));
            left = left.after(part.bytes());
        }
        return shares;
    }

    private List<Share> sharesOfMyWindow(long low, long high) {
        long first = low / windowBytes;
        long index = first + Math.floorMod(aggregators.placeOf(channel.rank()) - first, aggregatorCount);
        long from = Math.max(low, index * windowBytes);
        long to = Math.min(high, (index + 1) * windowBytes);
        List<Share> shares = new ArrayList<>();
        for (Share client : clients) {
            Stretch part = client.stretch.between(from, to);
            if (!part.isEmpty()) {
                shares.add(new Share(client.rank, part));
            }
        }
        return shares;
    }
}
