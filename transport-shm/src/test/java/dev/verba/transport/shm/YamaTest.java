package dev.verba.transport.shm;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class YamaTest {
    @Test
    void theLauncherIsFoundBehindScriptsThatDoNotExec() throws IOException {
        ProcessBuilder builder = new ProcessBuilder("sh", "-c", "sh -c 'sh -c \"echo \\$\\$; read line\"; true'; true");
        builder.environment().put("PMI_RANK", "3");
        Process wrapper = builder.start();
        try (var _ = wrapper.getOutputStream()) {
            long rank = Long.parseLong(wrapper.inputReader().readLine());
            assertEquals(2, wrapper.descendants().count());
            assertEquals(
                    ProcessHandle.current(),
                    Yama.launcher(ProcessHandle.of(rank).orElseThrow()).orElseThrow());
        }
    }
}
