package dev.verba.launcher.options;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.launcher.options.Seating.Seat;
import dev.verba.launcher.site.CpuTopology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * From one of the {@link Lines} to the processors of each rank, or a dash for none. Socket 0 has the cores 0+4 and 2+6,
 * and socket 1 has 1+5 and 3+7.
 */
class BindingOptionsTest {
    @TempDir
    static Path root;

    @BeforeAll
    static void describeTheHosts() throws IOException {
        for (String host : List.of("whole", "confined", "grouped")) {
            write(
                    host + "/proc/self/status",
                    "Cpus_allowed:\tee\nCpus_allowed_list:\t" + (host.equals("whole") ? "0-63" : "1-3,5-7") + "\n");
            write(host + "/sys/devices/system/cpu/online", "0-7\n");
            for (int cpu = 0; cpu < 8; cpu++) {
                String folder = host + "/sys/devices/system/cpu/cpu" + cpu;
                String core = cpu % 4 + "," + (cpu % 4 + 4) + "\n";
                String socket = cpu % 2 == 0 ? "0,2,4,6\n" : "1,3,5,7\n";
                write(folder + "/topology/thread_siblings_list", core);
                write(folder + "/topology/core_siblings_list", socket);
                write(folder + "/node" + cpu % 2 + "/cpulist", socket);
                write(folder + "/cache/index0/level", "2\n");
                write(folder + "/cache/index0/shared_cpu_list", core);
                write(folder + "/cache/index1/level", "3\n");
                write(folder + "/cache/index1/shared_cpu_list", socket);
            }
        }
        write("grouped/proc/self/cpuset", "/job\n");
        write("grouped/sys/fs/cgroup/job/cpuset.cpus.effective", "1-3,5-7\n");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            -n 2 P                                                              | - -
            -n 5 --bind-to core P                                               | 04 26 15 37 04
            -n 3 -bind-to core:2 P                                              | 0246 1357 0246
            -n 3 --bind-to hwthread P                                           | 0 4 2
            -n 3 -bind-to rr P                                                  | 0 1 2
            -n 3 --bind-to=socket P                                             | 0246 1357 0246
            -n 2 --bind-to numa P                                               | 0246 1357
            -n 2 --bind-to l2cache P                                            | 04 26
            -n 2 --bind-to L3cache:REPORT P                                     | 0246 1357
            -n 3 --map-by core --bind-to socket P                               | 0246 0246 1357
            -n 4 --map-by socket --bind-to core P                               | 04 15 26 37
            -n 3 --map-by package --rank-by fill --bind-to core P               | 04 26 15
            -n 3 --map-by socket --rank-by core --bind-to core P                | 04 26 15
            -n 4 --map-by core --rank-by socket P                               | 04 15 26 37
            --map-by ppr:2:socket --bind-to core P                              | 04 26 15 37
            --map-by ppr:2:socket --rank-by socket P                            | 0246 1357 0246 1357
            --npersocket 1 P                                                    | 0246 1357
            -n 2 --map-by socket P                                              | 0246 1357
            -n 2 --map-by socket --bind-to none P                               | - -
            -n 5 --map-by core P                                                | - - - - -
            -n 2 -map-by core:2 -bind-to core P                                 | 04 15
            --map-by slot:PE=2 P                                                | 0246 1357
            -n 2 --map-by core:PE=2 P                                           | 0246 1357
            -n 2 --map-by socket:PE=3 --use-hwthread-cpus P                     | 024 135
            -n 1 --map-by slot:PE=3 --bind-to none P                            | -
            -n 2 --cpu-set 1,2 P                                                | 1256 1256
            -n 2 --cpu-set 1-2 --bind-to core P                                 | 26 15
            -n 2 --cpu-list 3,0 --bind-to cpu-list:ordered P                    | 37 04
            -n 2 --map-by PE-LIST=2,1:ORDERED:HWTCPUS P                         | 2 4
            -n 1 --cpu-set 0 P : -n 1 --cpu-set 1:* Q                           | 04 1357
            -n 1 P : -n 1 --bind-to core Q                                      | 04 26
            -n 3 -bind-to user:0+1,7 P                                          | 01 7 01
            -f <h binding=user:3/h binding=user:2> P                            | 3 2
            -f <h:2 binding=user:3,2> -bind-to core P                           | 3 2
            -rf <rank 0=h slot=1:0-1/rank 1=h slot=0,3/rank 2=h slot=0:1;1:0> P | 1357 0347 1256
            -rf <rank 0=h slot=5> --mca rmaps_rank_file_physical 1 P            | 15
            OMPI_MCA_hwloc_base_binding_policy=core -n 2 P                      | 04 26
            OMPI_MCA_hwloc_base_binding_policy=core -n 2 --bind-to-none P       | - -
            PRTE_MCA_hwloc_default_cpu_list=3 -n 1 P                            | 37
            HYDRA_BINDING=core HYDRA_MAPPING=socket -n 2 P                      | 04 15
            PE_HOSTFILE=<h 2 q@h 0,1:1,0> --bind-to core P                      | 26 15
            LSB_HOSTS="h h" LSB_AFFINITY_HOSTFILE=<h 0,4 0 1/h 2> P             | 024 024
            """)
    void ranksGetTheProcessorsThatTheOptionsSay(String line, String expected) throws IOException {
        assertEquals(expected, bind("whole", line));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            confined | -n 4 --bind-to core P   | 26 15 37 26
            confined | -n 2 --bind-to socket P | 26 1357
            confined | -n 1 --cpu-set 1 P      | 26
            grouped  | -n 1 --cpu-set 0 P      | 15
            """)
    void onlyAControlGroupRenumbersTheCores(String host, String line, String expected) throws IOException {
        assertEquals(expected, bind(host, line));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            -n 1 --cpu-set 4 P                             | include core 4, but the job has 4
            -rf <rank 0=h slot=2:0> P                      | include socket 2
            -n 1 -bind-to user:9 P                         | include 9
            -n 5 --bind-to core:no-overload P              | room for 4 ranks
            -n 2 --cpu-list 0 --bind-to cpu-list:ordered P | more than the 1 CPUs
            """)
    void processorsThatTheHostLacksAreRefused(String line, String expected) {
        String message =
                assertThrows(IOException.class, () -> bind("whole", line)).getMessage();
        assertTrue(message.contains(expected), message);
    }

    private static String bind(String host, String line) throws IOException {
        List<Seat> seats =
                new Lines(line, root).seats.stream().flatMap(List::stream).toList();
        CpuTopology topology = new CpuTopology(root.resolve(host));
        List<String> bound = new ArrayList<>();
        for (Seat seat : seats) {
            String digits = seat.binding()
                    .processors(topology, bound.size(), seats.size())
                    .toString()
                    .replaceAll("\\D", "");
            bound.add(digits.isEmpty() ? "-" : digits);
        }
        return String.join(" ", bound);
    }

    private static void write(String path, String text) throws IOException {
        Files.createDirectories(root.resolve(path).getParent());
        Files.writeString(root.resolve(path), text);
    }
}
