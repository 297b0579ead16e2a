package dev.verba.transport.rdma;

import dev.verba.engine.params.Param;
import dev.verba.engine.params.Params;
import dev.verba.engine.transport.connect.Subnet;
import java.util.ArrayList;
import java.util.List;

/** The transport's parameters, kept apart from their readers so that listing them loads none of those. */
final class RdmaParams {
    static final int AUTOMATIC = -1;

    static final Param<List<PortName>> IF_INCLUDE = new Param<>(
            "btl_rdma_if_include",
            "",
            "a comma list of DEVICE or DEVICE:PORT, such as mlx5_0:1",
            "The ports that RDMA may use, best first; ranks are spread over those of one kind and rate. Empty means any,"
                    + " the fastest and nearest first.",
            PortName::parseList);

    static final Param<List<Subnet>> IPADDR_INCLUDE = new Param<>(
            "btl_rdma_ipaddr_include",
            "",
            "a comma list of subnets, such as 10.1.0.0/16",
            "The networks that RoCE may use. Each host takes the port and GID that it has in one of them.",
            RdmaParams::parseSubnets);

    static final Param<Integer> GID_INDEX = Param.integer(
            "btl_rdma_gid_index",
            AUTOMATIC,
            AUTOMATIC,
            255,
            "The entry of the port's GID table to use. With -1, RoCE prefers version 2 and an IPv4 address.");

    static final Param<Integer> PKEY = Param.integer(
            "btl_rdma_pkey",
            0,
            0,
            0xffff,
            "The InfiniBand partition, such as 0x8001. With 0, the first of which the port is a full member.");

    static final Param<Integer> SERVICE_LEVEL =
            Param.integer("btl_rdma_service_level", 0, 0, 15, "The service level, which picks a virtual lane.");

    static final Param<Integer> TRAFFIC_CLASS = Param.integer(
            "btl_rdma_traffic_class",
            AUTOMATIC,
            AUTOMATIC,
            255,
            "The traffic class: DSCP times 4, plus ECN. RoCE is lossless only in the class that the site set up."
                    + " With -1, RoCE version 2 takes the port's own setting, or else 106, and other ports take 0.");

    static final Param<Integer> MAX_RAILS = Param.integer(
            "btl_rdma_max_rails",
            2,
            1,
            2,
            "The most ports over which one link stripes its long transfers. Each needs its own registration of the memory.");

    static final Param<Integer> QUEUE_PAIRS = Param.integer(
            "btl_rdma_queue_pairs",
            0,
            0,
            4,
            "The queue pairs of one link on each port. With 0, one for each 300 Gb/s, and at least two on a bond.");

    static final Param<Boolean> RELAXED_ORDERING = Param.flag(
            "btl_rdma_relaxed_ordering",
            true,
            "Let the card reorder its PCIe accesses to messages, though never to windows. Some hosts need it for full"
                    + " bandwidth, and a few are slower with it.");

    static final Param<Integer> TIMEOUT = Param.integer(
            "btl_rdma_timeout",
            18,
            8,
            24,
            "A packet is sent again after 4.096 microseconds times 2 to this power, and the link fails after 7 tries."
                    + " Lower recovers sooner from a loss; higher outlasts more congestion.");

    static final Param<Long> EAGER_LIMIT = Param.bytes(
            "btl_rdma_eager_limit",
            "16k",
            0,
            512 << 10,
            "Largest message sent without a handshake. From 32k on, it makes every registered buffer larger.");

    static final Param<Long> POOL_SIZE = Param.bytes(
            "btl_rdma_pool_size",
            "32m",
            256 << 10,
            16L << 30,
            "Most registered memory for frames on their way out. Raising it keeps more in flight to many peers.");

    static final Param<Long> CACHE_SIZE = Param.bytes(
            "btl_rdma_cache_size",
            "1g",
            0,
            1L << 40,
            "Most user memory that a rank keeps registered between messages. With 0, a message over 1m registers its own"
                    + " and a shorter one is copied."
                    + " Unless it is set, a host's ranks share at most 16g.");

    /** Freed memory stays pinned until its rank next polls, so the default must not grow with a host's ranks. */
    private static final long HOST_CACHE_BYTES = 16L << 30;

    static final List<Param<?>> ALL = List.of(
            IF_INCLUDE,
            IPADDR_INCLUDE,
            GID_INDEX,
            PKEY,
            SERVICE_LEVEL,
            TRAFFIC_CLASS,
            MAX_RAILS,
            QUEUE_PAIRS,
            RELAXED_ORDERING,
            TIMEOUT,
            EAGER_LIMIT,
            POOL_SIZE,
            CACHE_SIZE);

    private RdmaParams() {}

    static long cacheBytes(Params params, int ranksOnHost) {
        long bytes = params.get(CACHE_SIZE);
        return params.given().containsKey(CACHE_SIZE.name()) ? bytes : Math.min(bytes, HOST_CACHE_BYTES / ranksOnHost);
    }

    static long timeoutNanos(Params params) {
        return 4096L << params.get(TIMEOUT);
    }

    private static List<Subnet> parseSubnets(String text) {
        List<Subnet> subnets = new ArrayList<>();
        for (String item : text.split(",", -1)) {
            if (item.contains("/")) {
                subnets.add(Subnet.parse(item.strip()));
            } else if (!item.isBlank()) {
                throw new IllegalArgumentException(item);
            }
        }
        return subnets;
    }
}
