package dev.verba.launcher.options;

import java.util.ArrayList;
import java.util.List;

/**
 * The options of {@code mpiexec}, in the order of its help. Each name works with one dash or two, as the scripts
 * written for Open MPI and MPICH need. Those with no help are only named at its end.
 */
enum Option {
    RANKS("-n -np c", "N", "The number of ranks. Default: one for each slot."),
    HOSTS("-H --host", "A[:SLOTS],B", "The hosts, each with one slot for each mention. Also USER@A."),
    HOSTFILE(
            "--hostfile -machinefile default-hostfile",
            "FILE",
            "One host a line: \"A slots=4\" or \"A:4\". Default: a slot a processor."),
    MPICH_HOSTS("-hosts", "A[:SLOTS],B", "As --host, but ranks beyond the slots go round again, as in MPICH."),
    MPICH_HOSTFILE("-f", "FILE", "As --hostfile, with one slot by default, and going round again."),
    MAP_BY(
            "--map-by",
            "POLICY",
            "slot fills each host in turn (default); node gives each one rank in turn;"
                    + " ppr:N:node puts N on each. Add :PE=N to bind each rank to N cores."),
    PER_NODE("-N --npernode", "N", "Puts N ranks on each host."),
    MPICH_PER_NODE("-ppn perhost", "N", "The same, going round again if -n asks for more."),
    RANK_BY("--rank-by", "slot|node", "Numbers the ranks host by host, or across the hosts."),
    BIND_TO("--bind-to", "UNIT", "none (default), core, hwthread, socket or numa."),
    REPORT_BINDINGS("--report-bindings", "", "Says which CPUs each rank may use."),
    FOLDER("--wdir wd", "FOLDER", "Where the ranks run. Default: this folder, on every host."),
    PARAMETER("--mca gmca omca prtemca pmixmca", "NAME VALUE", "Sets a parameter. verba-info lists them."),
    LAUNCHER("-launcher bootstrap", "ssh|slurm", "How other hosts are reached. It sets the parameter plm."),
    LAUNCHER_COMMAND("-launcher-exec bootstrap-exec", "COMMAND", "What logs in to them. It sets plm_rsh_agent."),
    INTERFACE("-iface", "NAME", "The network interface for TCP. It sets btl_tcp_if_include."),
    EXPORT("-x", "NAME[=VALUE]", "Sets a variable in the ranks, which also inherit ours."),
    GLOBAL_VARIABLE("-genv", "NAME VALUE", "The same."),
    VARIABLE("-env", "NAME VALUE", "The same, for one program."),
    TOOL("--tool", "NAME[,NAME]", "Runs the job with these tools. It sets the parameter mpi_tools."),
    FAULT_TOLERANCE("--with-ft", "ulfm|no", "With ulfm, the job goes on when a rank dies. It sets mpi_ft_enable."),
    INITIAL_HANDLER(
            "--initial-errhandler mpi-initial-errhandler",
            "HANDLER",
            "With mpi_errors_return, errors throw from the start. It sets mpi_initial_errhandler."),
    DEBUG_RANK("--debug-rank", "N", "Rank N waits for a Java debugger, and says where."),
    FORWARD_SIGNALS(
            "--forward-signals", "NAMES", "More signals to pass on to the ranks. It sets ess_base_forward_signals."),
    TIMEOUT("--timeout", "SECONDS", "After this long, prints each rank's stacks and ends the job with status 110."),
    TAG_OUTPUT("--tag-output -l prepend-rank", "", "Starts each line with its rank and stream."),
    OUTPUT_FILES(
            "--output-filename",
            "FOLDER",
            "Also keeps the output in FOLDER/1/rank.N/stdout and stderr. With FOLDER:nocopy, only there."),
    INPUT("--stdin", "N|none", "The rank that reads standard input. Default: 0."),
    OVERSUBSCRIBE("--oversubscribe", "", "No effect: more ranks than slots are always allowed."),
    AS_ROOT("--allow-run-as-root", "", "No effect: root may always run jobs."),
    HELP("-h --help", "", "Shows this help."),
    VERSION("-V --version", "", "Shows the version."),

    ONE_PER_NODE("pernode", "", ""),
    PER_SOCKET("npersocket", "N", ""),
    BY_NODE("bynode", "", ""),
    CORES_PER_RANK("cpus-per-proc cpus-per-rank", "N", ""),
    BIND_TO_CORE("bind-to-core", "", ""),
    EXPORT_LIST("genvlist envlist", "NAMES", ""),
    MEMORY_KINDS("memory-alloc-kinds mpi-memory-alloc-kinds", "KINDS", ""),
    HARMLESS(
            "use-hwthread-cpus byslot bycore bind-to-none get-stack-traces report-state-on-timeout noprefix genvall"
                    + " envall q quiet v verbose display-map display-allocation enable-mpirun-prefix-by-default"
                    + " print-all-exitcodes disable-x",
            "",
            ""),
    HARMLESS_WITH_VALUE("prefix", "VALUE", "");

    /** Parted by spaces. Those with dashes are the ones that stand beside its help. */
    private final String names;

    final String label;
    final String help;

    Option(String names, String label, String help) {
        this.names = names;
        this.label = label;
        this.help = help;
    }

    /** {@return how many words follow it} */
    int arity() {
        return label.isEmpty() ? 0 : label.split(" ", -1).length;
    }

    List<String> shownNames() {
        return List.of(names.split(" ", -1)).stream()
                .filter(name -> name.startsWith("-"))
                .toList();
    }

    /** {@return the names that only old scripts use, without dashes} */
    List<String> otherNames() {
        return List.of(names.split(" ", -1)).stream()
                .filter(name -> !name.startsWith("-"))
                .toList();
    }

    boolean isHarmless() {
        return this == HARMLESS || this == HARMLESS_WITH_VALUE;
    }

    List<String> allNames() {
        List<String> all = new ArrayList<>();
        for (String name : names.split(" ", -1)) {
            String bare = name.substring(name.startsWith("--") ? 2 : name.startsWith("-") ? 1 : 0);
            all.add("-" + bare);
            all.add("--" + bare);
        }
        return all;
    }
}
