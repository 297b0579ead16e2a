package dev.verba.engine.bootstrap;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HardwareLevelTest {
    @TempDir
    Path root;

    private void write(String file, String text) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        Files.writeString(root.resolve(file), text + "\n");
    }

    /** Processor 7 is in the second of two packages, and in the second of that one's memory nodes. Its twin is 15. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "7|0 4 6 4 7 7 7 7",
                "7,15|0 4 6 4 7 7 7 -1",
                "7,14|0 4 6 4 -1 -1 -1 -1",
                "7-8|0 -1 -1 -1 -1 -1 -1 -1"
            })
    void aProcessIsInAnInstanceOnlyIfAllItsProcessorsAre(String allowed, String instances) throws IOException {
        String cpu = "sys/devices/system/cpu/cpu7/";
        write("proc/self/status", "Name:\tjava\nCpus_allowed_list:\t" + allowed);
        write(cpu + "topology/core_siblings_list", "4-7,12-15");
        write(cpu + "topology/thread_siblings_list", "7,15");
        write(cpu + "node3/cpulist", "6-7,14-15");
        for (int index = 0; index < 4; index++) {
            write(cpu + "cache/index" + index + "/level", Integer.toString(Math.max(1, index)));
            write(cpu + "cache/index" + index + "/shared_cpu_list", index == 3 ? "4-7,12-15" : "7,15");
        }
        assertEquals(
                instances,
                Stream.of(HardwareLevel.values())
                        .map(level -> Integer.toString(level.instanceIn(new Processors(root))))
                        .collect(Collectors.joining(" ")));
    }
}
