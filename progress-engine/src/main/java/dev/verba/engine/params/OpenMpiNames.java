package dev.verba.engine.params;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What becomes of the parameters that job scripts set for Open MPI. */
final class OpenMpiNames {
    /** On each line our name, and then Open MPI's others for the same thing, in its versions 4 and 5. */
    private static final String SYNONYMS = """
            btl_rdma_if_include btl_openib_if_include
            btl_rdma_gid_index btl_openib_gid_index
            btl_rdma_pkey btl_openib_pkey
            btl_rdma_service_level btl_openib_ib_service_level
            plm_rsh_agent plm_ssh_agent orte_rsh_agent pls_rsh_agent prte_ssh_agent prte_rsh_agent
            plm_rsh_args plm_ssh_args
            plm_rsh_disable_qrsh plm_ssh_disable_qrsh plm_rsh_force_rsh plm_ssh_force_ssh
            mca_base_param_files mca_param_files
            mca_base_envar_file_prefix mca_base_param_file_prefix
            orte_default_hostfile prte_default_hostfile
            orte_default_dash_host prte_default_dash_host
            orte_set_default_slots prte_set_default_slots
            orte_allocation_required prte_allocation_required
            orte_tag_output prte_tag_output
            orte_timestamp_output prte_timestamp_output
            rmaps_base_mapping_policy rmaps_default_mapping_policy rmaps_base_schedule_policy
            rmaps_base_ranking_policy rmaps_default_ranking_policy
            rmaps_base_pernode rmaps_ppr_pernode
            rmaps_base_n_pernode rmaps_ppr_n_pernode
            rmaps_base_n_persocket rmaps_ppr_n_persocket
            rmaps_base_pattern rmaps_ppr_pattern
            rmaps_base_cpus_per_proc rmaps_base_cpus_per_rank
            rmaps_rank_file_path orte_rankfile prte_rankfile
            hwloc_base_binding_policy hwloc_default_binding_policy
            hwloc_base_cpu_list hwloc_default_cpu_list hwloc_base_cpu_set hwloc_base_slot_list
            hwloc_base_use_hwthreads_as_cpus hwloc_default_use_hwthread_cpus
            hwloc_base_mem_alloc_policy hwloc_default_mem_alloc_policy
            """;

    /** How the names of its frameworks' parameters begin. */
    private static final String FRAMEWORKS =
            " accelerator bml btl coll common ess fbtl fcoll fs grpcomm hook hwloc if io"
                    + " mca memory mpi mpool mtl odls ompi oob op opal orte osc part patcher plm pmix pml prte ras rcache rmaps"
                    + " rml routed schizo sharedfp shmem smsc sshmem state topo vprotocol ";

    /** Scripts and Kubeflow set these to get what is so here anyway. */
    private static final String SO_ANYWAY = "(orte|prte)_keep_fqdn_hostnames|plm_(rsh|ssh)_no_tree_spawn";

    private OpenMpiNames() {}

    /** Gives one source's values our names. */
    static void rename(Map<String, Setting> source) {
        if (source.isEmpty()) {
            return; // As in most jobs, whose start this keeps short.
        }
        for (String line : SYNONYMS.split("\n", -1)) {
            String[] names = line.split(" ", -1);
            for (int i = 1; i < names.length; i++) {
                Setting setting = source.remove(names[i]);
                if (setting != null) {
                    source.putIfAbsent(names[0], setting);
                }
            }
        }
    }

    /**
     * Under Open MPI, {@code pml ucx} gets RDMA from UCX, and scripts then switch transports off in {@code btl} only to
     * keep them out of its way. Obeying that would leave such a job with TCP, or with nothing.
     */
    static void followUcx(Map<String, Setting> settings) {
        Setting pml = settings.get("pml");
        if (pml != null && asksForUcx(pml)) {
            settings.put("btl", new Setting("", "pml ucx, set by " + pml.origin()));
        }
    }

    /** {@return the one notice for all these names, which are not declared and are {@link #isTheirs}} It may be empty. */
    static String notice(List<String> names, Map<String, Setting> settings) {
        Setting pml = settings.get("pml");
        boolean ucx = pml != null && asksForUcx(pml);
        List<String> ignored = names.stream()
                .filter(name -> !(ucx && name.equals("pml")) && !name.matches(SO_ANYWAY))
                .toList();
        String first = ucx ? "pml ucx means RDMA between hosts that have it, whatever btl says. " : "";
        String second = ignored.isEmpty()
                ? ""
                : "Ignoring Open MPI parameters that have no meaning here: " + String.join(", ", ignored) + ".";
        return (first + second).strip();
    }

    static boolean isTheirs(String name) {
        return FRAMEWORKS.contains(" " + name.split("_", 2)[0] + " ");
    }

    private static boolean asksForUcx(Setting pml) {
        String list = pml.text().toLowerCase(Locale.ROOT);
        return !list.startsWith("^") && List.of(list.split("[,\\s]+", -1)).contains("ucx");
    }
}
