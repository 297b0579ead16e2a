package dev.verba.engine.file;

import dev.verba.engine.comm.Channel;
import dev.verba.engine.p2p.Receive;
import dev.verba.engine.p2p.Send;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/**
 * Plans a collective read or write. If the ranks' parts of the file interleave, the aggregators learn the views and
 * {@link TwoPhase} follows. Otherwise nothing is to be gained, and each rank moves its own data.
 */
final class CollectiveAccess {
    /** What each rank tells the others. {@code formBytes} is 0 if the aggregators already have its view. */
    private record Claim(
            long start, long end, long firstOffset, long endOffset, long displacement, long formBytes, long fileBytes) {
        static final int NUMBERS = 7;
        /** As {@code formBytes}: aggregators could not work with this view. */
        static final long UNFIT = -1;

        void put(long[] table, int rank) {
            long[] row = {start, end, firstOffset, endOffset, displacement, formBytes, fileBytes};
            System.arraycopy(row, 0, table, rank * NUMBERS, NUMBERS);
        }

        static Claim at(long[] table, int rank) {
            int i = rank * NUMBERS;
            return new Claim(
                    table[i], table[i + 1], table[i + 2], table[i + 3], table[i + 4], table[i + 5], table[i + 6]);
        }
    }

    private final JointOperation operation;
    private final ParallelFile file;
    private final Channel channel;
    private final UserData data;
    private final Stretch own;
    private final boolean writing;
    private final List<Claim> claims = new ArrayList<>();

    CollectiveAccess(JointOperation operation, UserData data, Stretch own, boolean writing) {
        this.operation = operation;
        this.file = operation.file;
        this.channel = operation.channel;
        this.data = data;
        this.own = own;
        this.writing = writing;
    }

    void run() {
        if (channel.size() == 1 || file.isAtomic() || !file.tuning().twoPhase()) {
            moveAlone();
            return;
        }
        if (writing) {
            exchangeClaims(Long.MAX_VALUE);
        } else {
            file.measure(operation, this::exchangeClaims);
        }
    }

    private void exchangeClaims(long fileBytes) {
        long[] table = new long[channel.size() * Claim.NUMBERS];
        Claim[] claim = {new Claim(0, 0, 0, 0, 0, Claim.UNFIT, fileBytes)};
        operation.attempt(() -> claim[0] = ownClaim(fileBytes));
        claim[0].put(table, channel.rank());
        operation.after(channel.allGather(table), () -> {
            for (int rank = 0; rank < channel.size(); rank++) {
                claims.add(Claim.at(table, rank));
            }
            if (claims.stream().allMatch(each -> each.formBytes != Claim.UNFIT) && interleave()) {
                exchangeViews();
            } else {
                moveAlone();
            }
        });
    }

    private void moveAlone() {
        operation.moveAlone(data, own, writing, operation::conclude);
    }

    private Claim ownClaim(long fileBytes) {
        if (own.isEmpty()) {
            return new Claim(0, 0, 0, 0, 0, 0, fileBytes);
        }
        ViewLayout view = own.view();
        long formBytes = view.equals(file.announcedView) ? 0 : view.form().length;
        boolean fit = own.isAscending() && view.form().length > 0;
        return new Claim(
                own.start(),
                own.end(),
                own.firstOffset(),
                own.endOffset(),
                view.displacement,
                fit ? formBytes : Claim.UNFIT,
                fileBytes);
    }

    private boolean interleave() {
        List<Claim> inOrder = claims.stream()
                .filter(claim -> claim.start < claim.end)
                .sorted(Comparator.comparingLong(Claim::firstOffset))
                .toList();
        for (int i = 1; i < inOrder.size(); i++) {
            if (inOrder.get(i).firstOffset < inOrder.get(i - 1).endOffset) {
                return true;
            }
        }
        return false;
    }

    private void exchangeViews() {
        int count = file.tuning().aggregators();
        Aggregators aggregators = Objects.requireNonNull(file.aggregators);
        boolean aggregating = aggregators.placeOf(channel.rank()) < count;
        List<byte[]> forms = new ArrayList<>();
        for (int rank = 0; aggregating && rank < channel.size(); rank++) {
            forms.add(new byte[(int) claims.get(rank).formBytes]);
            if (forms.getLast().length > 0) {
                Receive receive = channel.receive(rank, FileOperation.VIEW_TAG);
                Channel.open(receive.data(), forms.getLast());
                operation.launch(receive);
            }
        }
        if (claims.get(channel.rank()).formBytes > 0) {
            file.announcedView = own.view();
            for (int place = 0; place < count; place++) {
                Send send = channel.send(aggregators.rankAt(place), FileOperation.VIEW_TAG, 0);
                Channel.open(send.data(), own.view().form());
                operation.launch(send);
            }
        }
        operation.then(() -> aggregate(forms));
    }

    /** @param forms each rank's, or none if this rank is no aggregator */
    private void aggregate(List<byte[]> forms) {
        // All ranks must stop a read at the same byte.
        long fileBytes = claims.stream().mapToLong(Claim::fileBytes).max().orElseThrow();
        List<TwoPhase.Share> clients = new ArrayList<>();
        for (int rank = 0; rank < forms.size(); rank++) {
            Claim claim = claims.get(rank);
            if (claim.formBytes > 0) {
                file.viewOfRank.put(rank, ViewLayout.decode(claim.displacement, forms.get(rank)));
            }
            if (claim.start < claim.end) {
                ViewLayout view = Objects.requireNonNull(file.viewOfRank.get(rank));
                clients.add(new TwoPhase.Share(rank, new Stretch(view, claim.start, claim.end).before(fileBytes)));
            }
        }
        new TwoPhase(operation, data, own.before(fileBytes), clients, writing).nextRound();
    }
}
