package dev.verba.hwtests.disni;

import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** Runs named checks, all of them, and prints a line for each. A guest would take long to start JUnit. */
final class Checks {
    interface Action {
        void run() throws Exception;
    }

    private boolean failed;

    void run(String name, Action check) {
        try {
            inBackground(check).get(5, TimeUnit.MINUTES);
            System.out.println("passed: " + name);
        } catch (Exception e) {
            failed = true;
            System.out.println("FAILED: " + name);
            e.printStackTrace(System.out);
        }
    }

    /** After success the JVM must end by itself, or something was not closed. */
    void finish() {
        if (failed) {
            System.exit(1);
        }
    }

    static Future<?> inBackground(Action action) {
        FutureTask<?> task = new FutureTask<>(() -> {
            action.run();
            return null;
        });
        new Thread(task).start();
        return task;
    }

    static void same(Object expected, Object actual) {
        if (!Objects.equals(expected, actual)) {
            throw new AssertionError("expected " + expected + " but got " + actual);
        }
    }

    static void refused(String words, Action action) {
        try {
            action.run();
        } catch (Exception e) {
            Throwable thrown = e instanceof ExecutionException ? e.getCause() : e;
            if (thrown instanceof IOException && thrown.getMessage().contains(words)) {
                return;
            }
            throw new AssertionError("expected an IOException with \"" + words + "\"", thrown);
        }
        throw new AssertionError("expected an IOException with \"" + words + "\", but nothing was thrown");
    }
}
