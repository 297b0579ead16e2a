package dev.verba.launcher.program;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JvmDefaultsTest {
    /** Asks a real JVM what it makes of the options, on a host of that size. */
    @ParameterizedTest(name = "{0} ranks in {1} GiB")
    @CsvSource({"4, 8", "128, 256", "256, 512", "256, 16"})
    void allHeapsTogetherLeaveRoomOnTheirHost(int ranks, long hostGiB) throws Exception {
        List<String> command = new ArrayList<>(List.of(ProgramResolver.ownJava(), "-XX:MaxRAM=" + hostGiB + "g"));
        command.addAll(JvmDefaults.options(ranks, ranks, ""));
        command.addAll(List.of("-XX:+PrintFlagsFinal", "-version"));
        Process jvm = new ProcessBuilder(command).redirectErrorStream(true).start();
        String flags = new String(jvm.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertEquals(0, jvm.waitFor(), flags);
        double shareBytes = (double) (hostGiB << 30) / ranks;
        assertEquals(0.75, flag(flags, "MaxHeapSize") / shareBytes, 0.01);
        assertTrue(flag(flags, "InitialHeapSize") / shareBytes < 0.13);
    }

    private static long flag(String flags, String name) {
        Matcher value = Pattern.compile(" " + name + " += (\\d+)").matcher(flags);
        assertTrue(value.find(), name);
        return Long.parseLong(value.group(1));
    }

    @Test
    void eachSizeYieldsToTheUsersOwn() {
        String largestGiven = JvmDefaults.options(128, 128, "-Xmx1g").toString();
        assertTrue(largestGiven.contains("-XX:InitialRAMPercentage=0.097"), largestGiven);
        assertFalse(largestGiven.contains("MaxRAM") || largestGiven.contains("MinRAM"), largestGiven);
        assertFalse(JvmDefaults.options(128, 128, "-Xms1g").toString().contains("InitialRAM"));
    }
}
