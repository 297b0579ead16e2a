package dev.verba.transport.rdma.verbs;

import static dev.verba.transport.rdma.verbs.Ibv.IBV_QPS_ERR;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_QPS_INIT;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_QPS_RTR;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_QPS_RTS;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_QP_ACCESS_FLAGS;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_QP_AV;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_QP_DEST_QPN;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_QP_MAX_DEST_RD_ATOMIC;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_QP_MAX_QP_RD_ATOMIC;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_QP_MIN_RNR_TIMER;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_QP_PATH_MTU;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_QP_PKEY_INDEX;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_QP_PORT;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_QP_RETRY_CNT;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_QP_RNR_RETRY;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_QP_RQ_PSN;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_QP_SQ_PSN;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_QP_STATE;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_QP_TIMEOUT;

import org.jspecify.annotations.Nullable;

/** One step of a queue pair's life, in the order given here, with the attributes that ibv_modify_qp(3) demands. */
public sealed interface QueuePairChange {
    /** {@return the {@code IBV_QPS_} state that it leads to} */
    int state();

    /** {@return the {@code IBV_QP_} attributes that it sets} */
    int mask();

    /** Binds the queue pair to a port and a partition, and says what the peer may ask of it. */
    record Initialize(int port, int pkeyIndex, int access) implements QueuePairChange {
        @Override
        public int state() {
            return IBV_QPS_INIT;
        }

        @Override
        public int mask() {
            return IBV_QP_STATE | IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_ACCESS_FLAGS;
        }
    }

    /** Names the peer. {@code rnrTimer} is the code for how long it waits when no receive is posted here. */
    record ReadyToReceive(Route route, int mtuBytes, int peerNumber, int peerSequence, int readsServed, int rnrTimer)
            implements QueuePairChange {
        @Override
        public int state() {
            return IBV_QPS_RTR;
        }

        @Override
        public int mask() {
            return IBV_QP_STATE
                    | IBV_QP_AV
                    | IBV_QP_PATH_MTU
                    | IBV_QP_DEST_QPN
                    | IBV_QP_RQ_PSN
                    | IBV_QP_MAX_DEST_RD_ATOMIC
                    | IBV_QP_MIN_RNR_TIMER;
        }
    }

    /** Sets how this end sends. It waits 4.096 µs × 2^{@code timeout} for each acknowledgement. */
    record ReadyToSend(int sequence, int readsStarted, int timeout, int retries, int rnrRetries)
            implements QueuePairChange {
        @Override
        public int state() {
            return IBV_QPS_RTS;
        }

        @Override
        public int mask() {
            return IBV_QP_STATE
                    | IBV_QP_SQ_PSN
                    | IBV_QP_MAX_QP_RD_ATOMIC
                    | IBV_QP_TIMEOUT
                    | IBV_QP_RETRY_CNT
                    | IBV_QP_RNR_RETRY;
        }
    }

    /** Stops the queue pair, from any state. Every outstanding request completes with an error. */
    record Stop() implements QueuePairChange {
        @Override
        public int state() {
            return IBV_QPS_ERR;
        }

        @Override
        public int mask() {
            return IBV_QP_STATE;
        }
    }

    /** {@code struct ibv_ah_attr}. */
    record Route(
            int port,
            int peerLid,
            int serviceLevel,
            @Nullable GlobalRoute global) {}

    /** {@code struct ibv_global_route}. The index is into this end's table. */
    record GlobalRoute(Gid peerGid, int gidIndex, int hopLimit, int trafficClass) {}
}
