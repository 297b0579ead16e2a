package dev.verba.launcher.site;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.verba.launcher.hosts.Unit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two sockets of two cores, whose second threads are processors 4 to 7. The job may not use 0 and 4. */
class CpuTopologyTest {
    @TempDir
    Path root;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CORE     | 1 | 1,5 2,6 3,7 1,5
            CORE     | 2 | 1,2,5,6 1,3,5,7 2,3,6,7 1,2,5,6
            HWTHREAD | 1 | 1 2 3 5
            SOCKET   | 1 | 1,5 2,3,6,7 1,5 2,3,6,7
            NUMA     | 1 | 1,5 2,3,6,7 1,5 2,3,6,7
            """)
    void ranksTakeTheAllowedUnitsInTurn(Unit unit, int each, String expected) throws IOException {
        write("proc/self/status", "Cpus_allowed:\tee\nCpus_allowed_list:\t1-3,5-63\n");
        write("sys/devices/system/cpu/online", "0-7\n");
        for (int cpu = 0; cpu < 8; cpu++) {
            String folder = "sys/devices/system/cpu/cpu" + cpu;
            String socket = cpu % 4 < 2 ? "0-1,4-5\n" : "2-3,6-7\n";
            write(folder + "/topology/thread_siblings_list", cpu % 4 + "," + (cpu % 4 + 4) + "\n");
            write(folder + "/topology/core_siblings_list", socket);
            write(folder + "/node" + cpu % 4 / 2 + "/cpulist", socket);
        }
        List<String> bound = new ArrayList<>();
        for (int index = 0; index < 4; index++) {
            bound.add(RankCommand.list(
                    new Binding(unit, each, false).processors(new CpuTopology(root).units(unit), index)));
        }
        assertEquals(expected, String.join(" ", bound));
    }

    private void write(String path, String text) throws IOException {
        Files.createDirectories(root.resolve(path).getParent());
        Files.writeString(root.resolve(path), text);
    }
}
