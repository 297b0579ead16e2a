package dev.verba.tests.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.bootstrap.JobFiles;
import dev.verba.engine.bootstrap.detect.Bootstraps;
import dev.verba.engine.bootstrap.mpiexec.JobGuard;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;

/** Programs that use the bootstrap directly. The first argument picks one; where one rank goes wrong, it is rank 1. */
final class Scenario {
    private Scenario() {}

    public static void main(String[] args) throws Exception {
        boolean culprit = "1".equals(System.getenv("PMI_RANK"));
        if (culprit && args[0].equals("throw-before-init")) {
            throwWithAnotherThreadAlive();
        } else if (culprit && args[0].equals("no-init")) {
            return;
        }
        Bootstrap job = Bootstraps.detect();
        JobGuard.install(job).standFor(() -> true, job::abort);
        job.fence();
        switch (args[0]) {
            case "exchange" -> exchange(job);
            case "wait" -> {
                leaveTraces(job);
                waitForever();
            }
            case "all-abort" -> job.abort(Integer.parseInt(args[1]), "rank " + job.rank() + " gives up");
            case "late-failure" -> failAfterFinalize(job);
            case "throw-after-finalize" -> {
                job.close();
                if (culprit) {
                    throwWithAnotherThreadAlive();
                }
                waitForever();
            }
            case "handled" -> survivesHandledException(job);
            default -> {
                leaveTraces(job);
                job.fence();
                if (!culprit) {
                    job.fence();
                } else {
                    strike(args[0], job);
                }
            }
        }
    }

    private static void strike(String fault, Bootstrap job) throws IOException {
        switch (fault) {
            case "throw" -> throwWithAnotherThreadAlive();
            case "throw-in-thread" -> {
                Thread.ofPlatform().name("worker").start(Scenario::throwWithAnotherThreadAlive);
                job.fence();
            }
            case "throw-past-own-handler" -> {
                Thread.setDefaultUncaughtExceptionHandler((_, _) -> System.out.println("own handler"));
                throwWithAnotherThreadAlive();
            }
            case "halt" -> Runtime.getRuntime().halt(3);
            case "killed" -> {
                new ProcessBuilder(
                                "sh", "-c", "kill -9 " + ProcessHandle.current().pid())
                        .start();
                waitForever();
            }
            case "abort" -> {
                System.setOut(new PrintStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out))));
                System.out.println("still in a buffer");
                job.abort(7, "rank 1 gives up");
            }
            case "no-finalize" -> {}
            default -> throw new IllegalArgumentException(fault);
        }
    }

    /** Swaps values whose lengths lie around the size of a piece, and prints what all ranks must agree on. */
    private static void exchange(Bootstrap job) {
        int[] lengths = {0, 1, 383, 384, 385, 768, 5000};
        for (int length : lengths) {
            job.put("v" + length, value(job.rank(), length));
        }
        job.fence();
        for (int rank = 0; rank < job.size(); rank++) {
            for (int length : lengths) {
                if (!Arrays.equals(value(rank, length), job.get(rank, "v" + length))) {
                    throw new AssertionError("wrong " + length + " bytes from rank " + rank);
                }
            }
            if (job.get(rank, "absent") != null) {
                throw new AssertionError("a value that nobody put");
            }
        }
        System.out.println(job.rank() + "/" + job.size() + " " + Arrays.toString(job.hostRanks()) + ";" + job.jobId()
                + ";" + HexFormat.of().formatHex(job.secret()));
        job.close();
    }

    private static byte[] value(int rank, int length) {
        byte[] bytes = new byte[length];
        new Random(31L * rank + length).nextBytes(bytes);
        return bytes;
    }

    /** Rank 0 prints only once rank 1 has exited with a failure. */
    private static void failAfterFinalize(Bootstrap job) throws InterruptedException {
        job.put("pid", Long.toString(ProcessHandle.current().pid()).getBytes(UTF_8));
        job.fence();
        long failing = Long.parseLong(new String(job.get(1, "pid"), UTF_8));
        job.close();
        if (job.rank() == 1) {
            System.exit(5);
        }
        while (ProcessHandle.of(failing).isPresent()) {
            Thread.sleep(10);
        }
        Thread.sleep(500); // time for a wrong launcher to kill this rank
        System.out.println("the results");
    }

    private static void survivesHandledException(Bootstrap job) throws InterruptedException {
        Thread.ofPlatform()
                .uncaughtExceptionHandler((_, _) -> System.out.println("handled"))
                .start(() -> {
                    throw new IllegalStateException();
                })
                .join();
        job.close();
    }

    /** Makes a shared file and a child, and prints them for {@link Traces}. */
    private static void leaveTraces(Bootstrap job) throws IOException {
        System.out.println("file " + Files.createFile(JobFiles.sharedMemory(job.jobId(), job.rank())));
        System.out.println("file " + JobFiles.compiledClasses(job.jobId()));
        System.out.println("pid " + new ProcessBuilder("sleep", "300").start().pid());
        System.out.println("pid " + ProcessHandle.current().pid());
        System.out.println("ready");
    }

    private static void throwWithAnotherThreadAlive() {
        new Thread(Scenario::waitForever).start();
        throw new IllegalStateException("deliberate failure");
    }

    private static void waitForever() {
        while (true) {
            LockSupport.park();
        }
    }
}
