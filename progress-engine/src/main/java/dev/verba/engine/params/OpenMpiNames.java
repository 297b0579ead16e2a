package dev.verba.engine.params;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What becomes of the parameters that job scripts set for Open MPI. */
final class OpenMpiNames {
    /** Each of Open MPI's names, and ours for the same thing. */
    private static final Map<String, String> RENAMED = Map.of(
            "btl_openib_if_include", "btl_rdma_if_include",
            "btl_openib_gid_index", "btl_rdma_gid_index",
            "btl_openib_pkey", "btl_rdma_pkey",
            "btl_openib_ib_service_level", "btl_rdma_service_level",
            "orte_rsh_agent", "plm_rsh_agent",
            "plm_ssh_agent", "plm_rsh_agent",
            "plm_ssh_args", "plm_rsh_args");

    /** How the names of its frameworks' parameters begin. */
    private static final String FRAMEWORKS =
            " accelerator bml btl coll common ess fbtl fcoll fs grpcomm hook hwloc if io"
                    + " mca memory mpi mpool mtl odls ompi oob op opal orte osc part patcher plm pmix pml prte ras rcache rmaps"
                    + " rml routed schizo sharedfp shmem smsc sshmem state topo vprotocol ";

    private OpenMpiNames() {}

    /** Gives one source's values our names. */
    static void rename(Map<String, Setting> source) {
        for (Map.Entry<String, String> names : RENAMED.entrySet()) {
            Setting setting = source.remove(names.getKey());
            if (setting != null) {
                source.putIfAbsent(names.getValue(), setting);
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

    /** {@return the one notice for all these names, which are not declared and are {@link #isTheirs}} */
    static String notice(List<String> names, Map<String, Setting> settings) {
        Setting pml = settings.get("pml");
        boolean ucx = pml != null && asksForUcx(pml);
        List<String> ignored =
                names.stream().filter(name -> !(ucx && name.equals("pml"))).toList();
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
