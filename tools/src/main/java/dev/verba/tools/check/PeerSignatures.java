package dev.verba.tools.check;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mpi.tool.Inspector;
import mpi.tool.Transfer;
import mpi.tool.TypeSignature;
import org.jspecify.annotations.Nullable;

/** What a collective call sends to each rank of the world, or receives from each. Nothing is known of those left out. */
record PeerSignatures(Map<Integer, DataSignature> byRank) {
    static final PeerSignatures UNKNOWN = new PeerSignatures(Map.of());

    private static final int EVERY_RANK = -1;

    /** {@return the whole transfer, for every rank} */
    static PeerSignatures whole(@Nullable Transfer data, Inspector inspector) {
        TypeSignature type = data == null ? null : inspector.signatureOf(data.type());
        return data == null || type == null
                ? UNKNOWN
                : new PeerSignatures(Map.of(EVERY_RANK, DataSignature.of(type, data.count())));
    }

    /** {@return a block for each of all the peers, or one for all} */
    static PeerSignatures amongAll(@Nullable Transfer data, List<Integer> peers, Inspector inspector) {
        if (data == null || data.blocks() == 1) {
            return whole(data, inspector);
        }
        PeerSignatures each = among(data, peers, inspector);
        Set<DataSignature> different = new HashSet<>(each.byRank.values());
        return different.size() == 1 && each.byRank.size() == peers.size()
                ? new PeerSignatures(Map.of(EVERY_RANK, different.iterator().next()))
                : each;
    }

    /** {@return a block for each of these ranks} It leaves out negative ones, and any that has several. */
    static PeerSignatures among(Transfer data, List<Integer> ranks, Inspector inspector) {
        Map<Integer, DataSignature> byRank = new HashMap<>();
        Set<Integer> repeated = new HashSet<>();
        DataSignature items = null;
        for (int block = 0; block < data.blocks(); block++) {
            if (block == 0
                    || data.count(block) != data.count(block - 1)
                    || !data.type(block).equals(data.type(block - 1))) {
                TypeSignature type = inspector.signatureOf(data.type(block));
                items = type == null ? null : DataSignature.of(type, data.count(block));
            }
            if (ranks.get(block) >= 0 && items != null && byRank.put(ranks.get(block), items) != null) {
                repeated.add(ranks.get(block));
            }
        }
        byRank.keySet().removeAll(repeated);
        return new PeerSignatures(byRank);
    }

    @Nullable
    DataSignature of(int rank) {
        DataSignature common = byRank.get(EVERY_RANK);
        return common != null ? common : byRank.get(rank);
    }

    boolean isUniform() {
        return byRank.isEmpty() || byRank.containsKey(EVERY_RANK);
    }

    /** {@return such as " 4 INT", or nothing if there is no one answer} */
    String summary(String verb) {
        DataSignature common = byRank.get(EVERY_RANK);
        return common == null ? "" : verb + common.text();
    }
}
