package mpi;

import java.util.Locale;
import java.util.stream.Stream;

/** Sorts parameters, counters and events by how their names begin. The first category that fits has the name. */
enum ToolCategory {
    MESSAGES(
            "Matching, protocols and flow control",
            "pml_|eager_|pipelined_|direct_|unexpected_|posted_|pending_|rendezvous_|scratch_"),
    COLLECTIVES("Collective operations", "coll"),
    WINDOWS("One-sided communication", "osc_"),
    FILES("MPI-IO", "io_"),
    OBJECTS("Objects in messages", "mpi_object_"),
    SHM("The shared-memory transport", "(btl_)?shm_"),
    RDMA("The RDMA transport", "(btl_)?rdma_"),
    TCP("The TCP transport", "(btl_)?tcp_"),
    TRANSPORTS("The choice of links, and other transports", "btl|link_|self_|.*_(eager|pipelined|direct)_bytes"),
    JOB("Launching, waiting, tools and the rest", "");

    final String help;
    private final String beginnings;

    ToolCategory(String help, String beginnings) {
        this.help = help;
        this.beginnings = beginnings;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    boolean has(String name) {
        return this
                == Stream.of(values())
                        .filter(category -> name.matches("(" + category.beginnings + ").*"))
                        .findFirst()
                        .orElse(JOB);
    }
}
