package dev.verba.transport.rdma.verbs;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.StructLayout;

/** Structs of {@code <rdma/rdma_cma.h>} and the system's headers. A test compares each with the installed header. */
final class CmStructs {
    static final StructLayout EVENT_CHANNEL = new CStruct().u32("fd").named("rdma_event_channel");

    static final StructLayout ID = new CStruct()
            .pointer("verbs channel context qp")
            .array(128, JAVA_BYTE, "route.addr.src_storage route.addr.dst_storage")
            .skip(56)
            .u32("ps")
            .u8("port_num")
            .named("rdma_cm_id");

    static final StructLayout CONN_PARAM = new CStruct()
            .pointer("private_data")
            .u8("private_data_len responder_resources initiator_depth flow_control retry_count rnr_retry_count srq")
            .u32("qp_num")
            .named("rdma_conn_param");

    static final StructLayout EVENT = new CStruct()
            .pointer("id listen_id")
            .u32("event status")
            .pointer("param.conn.private_data")
            .u8("param.conn.private_data_len")
            .named("rdma_cm_event");

    static final StructLayout SOCKADDR_IN = new CStruct()
            .u16("sin_family sin_port")
            .array(4, JAVA_BYTE, "sin_addr")
            .skip(8)
            .named("sockaddr_in");

    static final StructLayout SOCKADDR_IN6 = new CStruct()
            .u16("sin6_family sin6_port")
            .u32("sin6_flowinfo")
            .array(16, JAVA_BYTE, "sin6_addr")
            .u32("sin6_scope_id")
            .named("sockaddr_in6");

    static final StructLayout POLLFD =
            new CStruct().u32("fd").u16("events revents").named("pollfd");

    private CmStructs() {}
}
