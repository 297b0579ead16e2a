package dev.verba.transport.shm;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.os.Libc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The Linux security module that, in its usual mode, lets only a process's ancestors reach its memory. */
final class Yama {
    private static final Path SCOPE = Path.of("/proc/sys/kernel/yama/ptrace_scope");
    private static final String ANCESTORS_ONLY = "1";
    private static final int PR_SET_PTRACER = 0x59616d61;

    private Yama() {}

    /** Admits the launcher's other descendants too. Whether that worked, each of them finds out by trying. */
    static void admitSiblings(Bootstrap job) throws IOException {
        // A process may always reach its own memory.
        if (!job.isInOneProcess()
                && Files.isReadable(SCOPE)
                && Files.readAllLines(SCOPE).contains(ANCESTORS_ONLY)) {
            ProcessHandle.current().parent().ifPresent(launcher -> Libc.prctl.call(PR_SET_PTRACER, launcher.pid()));
        }
    }
}
