package dev.verba.api.tooling;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import mpi.tool.Communication.Kind;
import org.jspecify.annotations.Nullable;

/** Which way an operation's data flows, whatever its form and signature. */
record Pattern(Kind kind, boolean collective, Flow sent, Flow received) {
    /** Which ranks have data in one direction, and in how many blocks. */
    enum Flow {
        NONE,
        /** A probe's: a source and a tag, but no data. */
        ENVELOPE,
        ONE,
        ONE_AT_ROOT,
        ONE_BESIDE_ROOT,
        /** All but an intercommunicator's root group. */
        ONE_FROM_MEMBERS,
        /** A block for each peer. */
        ROW,
        ROW_AT_ROOT,
        /** A block for each rank of the local group. */
        LOCAL_ROW,
        NEIGHBOURS
    }

    private static final Map<String, Pattern> BY_NAME = new HashMap<>();

    static {
        add(Kind.MESSAGE, Flow.ONE, Flow.NONE, "send ssend bsend rsend");
        add(Kind.MESSAGE, Flow.NONE, Flow.ONE, "recv mrecv");
        add(Kind.MESSAGE, Flow.ONE, Flow.ONE, "sendrecv sendrecv_replace");
        add(Kind.PROBE, Flow.NONE, Flow.ENVELOPE, "probe mprobe");
        add(Kind.PARTITIONED, Flow.ONE, Flow.NONE, "psend");
        add(Kind.PARTITIONED, Flow.NONE, Flow.ONE, "precv");
        add(Kind.COLLECTIVE, Flow.ONE_AT_ROOT, Flow.ONE_BESIDE_ROOT, "bcast");
        add(Kind.COLLECTIVE, Flow.ONE_FROM_MEMBERS, Flow.ROW_AT_ROOT, "gather gatherv");
        add(Kind.COLLECTIVE, Flow.ROW_AT_ROOT, Flow.ONE_FROM_MEMBERS, "scatter scatterv");
        add(Kind.COLLECTIVE, Flow.ONE, Flow.ROW, "allgather allgatherv");
        add(Kind.COLLECTIVE, Flow.ROW, Flow.ROW, "alltoall alltoallv alltoallw");
        add(Kind.COLLECTIVE, Flow.ONE_FROM_MEMBERS, Flow.ONE_AT_ROOT, "reduce");
        add(Kind.COLLECTIVE, Flow.ONE, Flow.ONE, "allreduce scan exscan");
        add(Kind.COLLECTIVE, Flow.LOCAL_ROW, Flow.ONE, "reduce_scatter reduce_scatter_block");
        add(Kind.COLLECTIVE, Flow.ONE, Flow.NEIGHBOURS, "neighbor_allgather neighbor_allgatherv");
        add(
                Kind.COLLECTIVE,
                Flow.NEIGHBOURS,
                Flow.NEIGHBOURS,
                "neighbor_alltoall neighbor_alltoallv neighbor_alltoallw");
        add(Kind.COLLECTIVE, Flow.NONE, Flow.NONE, """
                barrier comm_dup comm_dup_with_info comm_idup comm_idup_with_info comm_split comm_split_type comm_create
                comm_disconnect comm_accept comm_connect comm_spawn comm_spawn_multiple intercomm_create intercomm_merge
                cart_create cart_sub graph_create dist_graph_create dist_graph_create_adjacent
                win_create win_create_dynamic win_allocate win_allocate_shared win_fence win_free
                file_open file_close file_set_size file_preallocate file_set_info file_set_view file_set_atomicity
                file_sync file_seek_shared""");
        add(Kind.ONE_SIDED, Flow.ONE, Flow.NONE, "put rput accumulate raccumulate");
        add(Kind.ONE_SIDED, Flow.NONE, Flow.ONE, "get rget");
        add(Kind.ONE_SIDED, Flow.ONE, Flow.ONE, "get_accumulate rget_accumulate fetch_and_op compare_and_swap");
    }

    private static void add(Kind kind, Flow sent, Flow received, String names) {
        for (String name : names.replace('\n', ' ').split(" ", -1)) {
            BY_NAME.put(name, new Pattern(kind, kind == Kind.COLLECTIVE, sent, received));
        }
    }

    /** {@return the pattern of an operation such as {@code MPI_Ibcast}, or null if it communicates nothing} */
    static @Nullable Pattern of(String operation) {
        String name = operation.substring("MPI_".length()).toLowerCase(Locale.ROOT);
        boolean reads = name.startsWith("file_read") || name.startsWith("file_iread");
        if (reads || name.startsWith("file_write") || name.startsWith("file_iwrite")) {
            boolean collective = name.contains("_all") || name.contains("_ordered");
            return name.endsWith("_end")
                    ? null
                    : new Pattern(Kind.FILE, collective, reads ? Flow.NONE : Flow.ONE, reads ? Flow.ONE : Flow.NONE);
        }
        if (name.endsWith("_init")) {
            return BY_NAME.get(name.substring(0, name.length() - "_init".length()));
        }
        Pattern blocking = BY_NAME.get(name);
        return blocking == null && name.startsWith("i") ? BY_NAME.get(name.substring(1)) : blocking;
    }
}
