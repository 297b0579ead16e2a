package dev.verba.transport.rdma.verbs;

/** Constants of {@code <rdma/rdma_cma.h>} and the system's headers. A test compares each with the installed header. */
public final class Cma {
    public static final int RDMA_CM_EVENT_ADDR_RESOLVED = 0;
    public static final int RDMA_CM_EVENT_ADDR_ERROR = 1;
    public static final int RDMA_CM_EVENT_ROUTE_RESOLVED = 2;
    public static final int RDMA_CM_EVENT_CONNECT_REQUEST = 4;
    public static final int RDMA_CM_EVENT_UNREACHABLE = 7;
    public static final int RDMA_CM_EVENT_REJECTED = 8;
    public static final int RDMA_CM_EVENT_ESTABLISHED = 9;

    static final int RDMA_MAX_RESP_RES = 0xFF;
    static final int RDMA_MAX_INIT_DEPTH = 0xFF;

    static final int AF_INET = 2;
    static final int AF_INET6 = 10;
    static final int F_SETFL = 4;
    static final int O_NONBLOCK = 0x800;
    static final int POLLIN = 1;

    private Cma() {}
}
