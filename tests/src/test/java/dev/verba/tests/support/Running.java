package dev.verba.tests.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** A started command. Every wait fails the test at the command's time limit, and closing kills what is left. */
public final class Running implements AutoCloseable {
    private final List<String> command;
    private final Process process;
    private final long deadlineNanos;
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final List<Thread> readers;

    Running(ProcessBuilder builder, Duration timeout) {
        command = List.copyOf(builder.command());
        deadlineNanos = System.nanoTime() + timeout.toNanos();
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        readers = List.of(collect(process.getInputStream(), out), collect(process.getErrorStream(), err));
    }

    public ProcessHandle handle() {
        return process.toHandle();
    }

    /** Writes to the command's standard input. */
    public void type(String text) throws IOException {
        process.getOutputStream().write(text.getBytes(UTF_8));
        process.getOutputStream().flush();
    }

    /** {@return the standard output so far, once it meets the condition} */
    public String awaitOutput(Predicate<String> condition) {
        await("the expected output", () -> {
            boolean ended = !readers.getFirst().isAlive();
            boolean met = condition.test(out.toString(UTF_8));
            if (ended && !met) {
                throw new AssertionError("The expected output never came: " + finish());
            }
            return met;
        });
        return out.toString(UTF_8);
    }

    public void await(String what, BooleanSupplier condition) {
        try {
            while (!condition.getAsBoolean()) {
                if (System.nanoTime() - deadlineNanos > 0) {
                    throw new AssertionError("Timed out waiting for " + what + ": " + result(-1));
                }
                Thread.sleep(5);
            }
        } catch (InterruptedException e) {
            throw new AssertionError("Interrupted while waiting for " + what + ": " + result(-1), e);
        }
    }

    /** Ends standard input, and waits for the command and the last of its output. */
    public Result finish() {
        try {
            process.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        await("the end", () -> !process.isAlive() && readers.stream().noneMatch(Thread::isAlive));
        return result(process.exitValue());
    }

    @Override
    public void close() {
        if (process.isAlive()) {
            List<ProcessHandle> descendants = process.descendants().toList();
            process.toHandle().destroy(); // lets mpiexec remove the job's files
            descendants.forEach(ProcessHandle::destroyForcibly);
        }
    }

    private Result result(int status) {
        return new Result(command, status, out.toString(UTF_8), err.toString(UTF_8));
    }

    private static Thread collect(InputStream stream, ByteArrayOutputStream into) {
        return Thread.ofPlatform().daemon().start(() -> {
            try (stream) {
                stream.transferTo(into);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
