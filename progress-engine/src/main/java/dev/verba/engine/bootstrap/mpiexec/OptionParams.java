package dev.verba.engine.bootstrap.mpiexec;

import dev.verba.engine.params.Param;
import dev.verba.engine.params.ParamCatalog;
import java.util.List;

/** Open MPI's parameters that stand for options of {@code mpiexec}, and count where no option of their kind is typed. */
public final class OptionParams implements ParamCatalog {
    /** A parameter whose value, unless it is empty, is the option's. A flag gives the option with no value. */
    public record Equivalent(Param<?> param, String option) {}

    public static final List<Equivalent> ALL = List.of(
            text("orte_default_hostfile", "a file, or none", "--default-hostfile"),
            text("orte_default_dash_host", "a list of hosts, or none", "--host"),
            text("orte_set_default_slots", "a number, cores, hwthreads, sockets or numas", "--default-slots"),
            text("rmaps_base_mapping_policy", "a policy", "--map-by"),
            text("rmaps_base_ranking_policy", "a policy", "--rank-by"),
            text("rmaps_base_pattern", "N:UNIT", "--ppr"),
            text("rmaps_base_n_pernode", "a number", "--npernode"),
            text("rmaps_base_n_persocket", "a number", "--npersocket"),
            text("rmaps_base_cpus_per_proc", "a number", "--cpus-per-proc"),
            text("rmaps_rank_file_path", "a file", "--rankfile"),
            flag("rmaps_rank_file_physical", "--physical-cpus"),
            flag("rmaps_base_pernode", "--pernode"),
            flag("rmaps_base_bynode", "--bynode"),
            flag("rmaps_base_byslot", "--byslot"),
            flag("rmaps_base_bycore", "--bycore"),
            flag("rmaps_base_no_schedule_local", "--nolocal"),
            flag("rmaps_base_no_oversubscribe", "--nooversubscribe"),
            flag("rmaps_base_oversubscribe", "--oversubscribe"),
            flag("rmaps_base_display_map", "--display-map"),
            text("hwloc_base_binding_policy", "a policy", "--bind-to"),
            text("hwloc_base_cpu_list", "a list of cores", "--cpu-set"),
            flag("hwloc_base_bind_to_core", "--bind-to-core"),
            flag("hwloc_base_bind_to_socket", "--bind-to-socket"),
            flag("hwloc_base_use_hwthreads_as_cpus", "--use-hwthread-cpus"),
            flag("hwloc_base_report_bindings", "--report-bindings"),
            flag("orte_tag_output", "--tag-output"),
            flag("orte_timestamp_output", "--timestamp-output"),
            flag("orte_do_not_launch", "--do-not-launch"));

    @Override
    public List<Param<?>> parameters() {
        return ALL.stream().<Param<?>>map(Equivalent::param).toList();
    }

    private static Equivalent text(String name, String allowed, String option) {
        return new Equivalent(Param.text(name, "", allowed, "As mpiexec " + option + "."), option);
    }

    private static Equivalent flag(String name, String option) {
        return new Equivalent(Param.flag(name, false, "As mpiexec " + option + "."), option);
    }
}
