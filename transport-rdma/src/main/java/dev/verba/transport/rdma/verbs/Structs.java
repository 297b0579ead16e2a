package dev.verba.transport.rdma.verbs;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.StructLayout;

/** Structs of {@code <infiniband/verbs.h>} on 64-bit Linux. A test compares each with the installed header. */
final class Structs {
    static final StructLayout DEVICE = new CStruct()
            .skip(16)
            .u32("node_type transport_type")
            .array(64, JAVA_BYTE, "name dev_name")
            .array(256, JAVA_BYTE, "dev_path ibdev_path")
            .named("ibv_device");

    /** The calls of the data path are inline in C: they have no symbol, only these pointers. */
    static final StructLayout CONTEXT = new CStruct()
            .pointer("device")
            .skip(11 * Long.BYTES)
            .pointer("ops.poll_cq ops.req_notify_cq")
            .skip(7 * Long.BYTES)
            .pointer("ops.post_srq_recv")
            .skip(4 * Long.BYTES)
            .pointer("ops.post_send ops.post_recv")
            .skip(5 * Long.BYTES)
            .u32("cmd_fd async_fd num_comp_vectors")
            .named("ibv_context");

    static final StructLayout QP = new CStruct()
            .pointer("context qp_context pd send_cq recv_cq srq")
            .u32("handle qp_num")
            .named("ibv_qp");

    static final StructLayout PD =
            new CStruct().pointer("context").u32("handle").named("ibv_pd");

    static final StructLayout CQ = new CStruct()
            .pointer("context channel cq_context")
            .u32("handle cqe")
            .named("ibv_cq");

    static final StructLayout COMP_CHANNEL =
            new CStruct().pointer("context").u32("fd refcnt").named("ibv_comp_channel");

    static final StructLayout MR = new CStruct()
            .pointer("context pd addr")
            .u64("length")
            .u32("handle lkey rkey")
            .named("ibv_mr");

    static final StructLayout DEVICE_ATTR = new CStruct()
            .array(64, JAVA_BYTE, "fw_ver")
            .u64("node_guid sys_image_guid max_mr_size page_size_cap")
            .u32("vendor_id vendor_part_id hw_ver max_qp max_qp_wr device_cap_flags max_sge max_sge_rd max_cq max_cqe")
            .u32("max_mr max_pd max_qp_rd_atom max_ee_rd_atom max_res_rd_atom max_qp_init_rd_atom")
            .skip(12 * Integer.BYTES)
            .u32("max_map_per_fmr max_srq max_srq_wr max_srq_sge")
            .u16("max_pkeys")
            .u8("local_ca_ack_delay phys_port_cnt")
            .named("ibv_device_attr");

    static final StructLayout PORT_ATTR = new CStruct()
            .u32("state max_mtu active_mtu gid_tbl_len port_cap_flags max_msg_sz bad_pkey_cntr qkey_viol_cntr")
            .u16("pkey_tbl_len lid sm_lid")
            .u8("lmc max_vl_num sm_sl subnet_timeout init_type_reply active_width active_speed phys_state")
            .u8("link_layer flags")
            .u16("port_cap_flags2")
            .named("ibv_port_attr");

    static final StructLayout ASYNC_EVENT =
            new CStruct().pointer("element").u32("event_type").named("ibv_async_event");

    static final StructLayout SRQ_INIT_ATTR = new CStruct()
            .pointer("srq_context")
            .u32("attr.max_wr attr.max_sge attr.srq_limit")
            .named("ibv_srq_init_attr");

    static final StructLayout QP_INIT_ATTR = new CStruct()
            .pointer("qp_context send_cq recv_cq srq")
            .u32("cap.max_send_wr cap.max_recv_wr cap.max_send_sge cap.max_recv_sge cap.max_inline_data")
            .u32("qp_type sq_sig_all")
            .named("ibv_qp_init_attr");

    static final StructLayout AH_ATTR = new CStruct()
            .array(2, JAVA_LONG, "grh.dgid")
            .u32("grh.flow_label")
            .u8("grh.sgid_index grh.hop_limit grh.traffic_class")
            .u16("dlid")
            .u8("sl src_path_bits static_rate is_global port_num")
            .named("ibv_ah_attr");

    static final StructLayout QP_ATTR = new CStruct()
            .u32("qp_state cur_qp_state path_mtu path_mig_state qkey rq_psn sq_psn dest_qp_num qp_access_flags")
            .skip(5 * Integer.BYTES)
            .add(AH_ATTR, "ah_attr alt_ah_attr")
            .u16("pkey_index alt_pkey_index")
            .u8("en_sqd_async_notify sq_draining max_rd_atomic max_dest_rd_atomic min_rnr_timer port_num timeout")
            .u8("retry_cnt rnr_retry alt_port_num alt_timeout")
            .u32("rate_limit")
            .named("ibv_qp_attr");

    static final StructLayout SGE = new CStruct().u64("addr").u32("length lkey").named("ibv_sge");

    static final StructLayout SEND_WR = new CStruct()
            .u64("wr_id")
            .pointer("next sg_list")
            .u32("num_sge opcode send_flags imm_data")
            .u64("wr.rdma.remote_addr")
            .u32("wr.rdma.rkey")
            .skip(76)
            .named("ibv_send_wr");

    /** The same struct, with the other arm of its union. */
    static final StructLayout ATOMIC_SEND_WR = new CStruct()
            .skip(40)
            .u64("wr.atomic.remote_addr wr.atomic.compare_add wr.atomic.swap")
            .u32("wr.atomic.rkey")
            .skip(60)
            .named("ibv_send_wr");

    static final StructLayout RECV_WR =
            new CStruct().u64("wr_id").pointer("next sg_list").u32("num_sge").named("ibv_recv_wr");

    static final StructLayout WC = new CStruct()
            .u64("wr_id")
            .u32("status opcode vendor_err byte_len imm_data qp_num src_qp wc_flags")
            .u16("pkey_index slid")
            .u8("sl dlid_path_bits")
            .named("ibv_wc");

    private Structs() {}
}
