package dev.verba.launcher.options;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The options of {@code mpiexec}, in the order of its help. Each name works with one dash or two, as the scripts
 * written for Open MPI and MPICH need. Those with no help are only named at its end.
 */
enum Option {
    RANKS("-n -np c", "N", "The number of ranks. Default: one for each slot."),
    HOSTS("-H --host", "A[:SLOTS],B", "The hosts, each with one slot for each mention. Also USER@A."),
    HOSTFILE("--hostfile", "FILE", "One host a line: \"A slots=4\" or \"A:4\". Default: a slot a processor."),
    MACHINEFILE("-machinefile", "FILE", "The same, but a host that comes again further on gets those ranks there."),
    MPICH_HOSTS(
            "-hosts hostlist", "A[:SLOTS],B", "As --host, but in the order given, and going round again, as in MPICH."),
    MPICH_HOSTFILE("-f", "FILE", "As -machinefile, with one slot by default, and going round again."),
    DEFAULT_HOSTFILE("--default-hostfile", "FILE", "The hosts, unless another option names any."),
    NOT_HERE("--nolocal no-local skip-launch-node", "", "Puts no rank on this host."),
    MAP_BY(
            "--map-by",
            "POLICY",
            "slot fills each host in turn (default); node gives each one rank in turn; socket, numa or core goes"
                    + " round those within a host, and binds to them; ppr:N:node puts N on each; seq gives each line"
                    + " of the hostfile one. Add :PE=N to bind each rank to N cores."),
    PER_NODE("-N --npernode", "N", "Puts N ranks on each host."),
    MPICH_PER_NODE("-ppn perhost", "N", "The same, going round again if -n asks for more."),
    RANK_BY("--rank-by", "POLICY", "Numbers the ranks by slot, node, socket or numa, or to fill or span those."),
    BIND_TO(
            "--bind-to binding",
            "UNIT",
            "none (default), core, hwthread, socket, numa, l2cache, l3cache, cpu-list:ordered, or user:0+1,2+3."),
    CPU_SET("--cpu-set --cpu-list slot-list", "LIST", "Keeps the ranks on these cores of each host, such as 0-3,8."),
    RANKFILE("-rf --rankfile", "FILE", "The host and cores of each rank: \"rank 0=A slot=0-3\"."),
    OVERSUBSCRIBE("--oversubscribe", "", "Allows more ranks than slots, which is the default."),
    NO_OVERSUBSCRIBE("--nooversubscribe no-oversubscribe", "", "Refuses more ranks than slots."),
    UNIVERSE("-usize", "N", "The attribute UNIVERSE_SIZE. Default: the number of slots."),
    REPORT_BINDINGS("--report-bindings", "", "Says which CPUs each rank may use."),
    DISPLAY_MAP("--display-map display-devel-map display-diffable-map", "", "Says which ranks each host gets."),
    DO_NOT_LAUNCH("--do-not-launch", "", "Says so, and starts no rank."),
    PROGRAM_FILE("--app -configfile", "FILE", "The programs, one a line, each with its options."),
    FOLDER("--wdir wd", "FOLDER", "Where the ranks run. Default: this folder, on every host."),
    PARAMETER("--mca gmca omca prtemca pmixmca", "NAME VALUE", "Sets a parameter. verba-info lists them."),
    TUNE("--tune am", "FILE[,FILE]", "Sets the parameters and variables in these files."),
    SCHEDULER("-rmk", "NAME", "Whose allocation gives the hosts, or user for none. It sets the parameter ras."),
    LAUNCHER("-launcher bootstrap", "NAME", "How other hosts are reached: ssh, slurm, pbs, lsf or sge. It sets plm."),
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
    API("--api", "verba|mpijava", "The API that the program uses. Default: the one that its code calls."),
    DEBUG_RANK("--debug-rank", "N", "Rank N waits for a Java debugger, and says where."),
    FORWARD_SIGNALS(
            "--forward-signals", "NAMES", "More signals to pass on to the ranks. It sets ess_base_forward_signals."),
    TIMEOUT("--timeout", "SECONDS", "After this long, prints each rank's stacks and ends the job with status 110."),
    TAG_OUTPUT("--tag-output -l prepend-rank", "", "Starts each line with its rank and stream."),
    TIMESTAMP_OUTPUT("--timestamp-output", "", "Starts each line with the time."),
    MERGE_OUTPUT("--merge-stderr-to-stdout", "", "Shows the ranks' standard error as their standard output."),
    OUTPUT_FILES(
            "--output-filename output-directory",
            "FOLDER",
            "Also keeps the output in FOLDER/1/rank.N/stdout and stderr. With FOLDER:nocopy, only there."),
    INPUT("--stdin", "N|none", "The rank that reads standard input. Default: 0."),
    AS_ROOT("--allow-run-as-root", "", "No effect: root may always run jobs."),
    HELP("-h --help", "", "Shows this help."),
    VERSION("-V --version info", "", "Shows the version."),

    ONE_PER_NODE("pernode", "", ""),
    PER_SOCKET("npersocket", "N", ""),
    PER_UNIT("ppr", "N:UNIT", ""),
    BY_NODE("bynode rr", "", ""),
    BY_SLOT("byslot", "", ""),
    BY_CORE("bycore", "", ""),
    BY_SOCKET("bysocket", "", ""),
    DEFAULT_SLOTS("default-slots", "N", ""),
    CORES_PER_RANK("cpus-per-proc cpus-per-rank", "N", ""),
    HWTHREAD_CPUS("use-hwthread-cpus", "", ""),
    PHYSICAL_CPUS("physical-cpus", "", ""),
    BIND_TO_CORE("bind-to-core", "", ""),
    BIND_TO_SOCKET("bind-to-socket", "", ""),
    BIND_TO_NONE("bind-to-none", "", ""),
    MEMORY_BINDING("membind", "POLICY", ""),
    LAUNCHER_ARGUMENTS("bootstrap-exec-args", "ARGUMENTS", ""),
    PATH("path", "FOLDERS", ""),
    EXPORT_LIST("genvlist envlist", "NAMES", ""),
    MEMORY_KINDS("memory-alloc-kinds mpi-memory-alloc-kinds", "KINDS", ""),
    DISPLAY("display", "WHAT", ""),
    OUTPUT("output", "HOW", ""),
    RUNTIME_OPTIONS("runtime-options rtos", "OPTIONS", ""),
    OUTPUT_STEM("output-stem", "NAME", ""),
    TAG_PATTERN("prepend-pattern", "PATTERN", ""),
    OUT_PATTERN("outfile-pattern outfile", "PATTERN", ""),
    ERR_PATTERN("errfile-pattern errfile", "PATTERN", ""),
    REPORT_PID("report-pid", "FILE", ""),
    HARMLESS(
            "get-stack-traces report-state-on-timeout noprefix genvall envall q quiet v verbose display-allocation"
                    + " display-devel-allocation display-topo output-proctable show-progress xml d debug-devel"
                    + " debug-daemons debug-daemons-file leave-session-attached enable-mpirun-prefix-by-default"
                    + " print-all-exitcodes print-rank-map profile disable-x novm do-not-resolve use-regexp"
                    + " display-comm display-comm-finalize"
                    + " disable-recovery fwd-mpirun-port enable-hostname-propagation disable-hostname-propagation",
            "",
            ""),
    HARMLESS_WITH_VALUE(
            "prefix report-uri report-events xml-file xterm personality demux topolib localhost stream-buffering",
            "VALUE",
            "");

    /** Parted by spaces. Those with dashes are the ones that stand beside its help. */
    private final String names;

    final String label;
    final String help;

    Option(String names, String label, String help) {
        this.names = names;
        this.label = label;
        this.help = help;
    }

    /** {@return every option, by each of its names} */
    static Map<String, Option> byName() {
        Map<String, Option> byName = new HashMap<>();
        for (Option option : values()) {
            for (String name : option.allNames()) {
                byName.put(name, option);
            }
        }
        return byName;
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
