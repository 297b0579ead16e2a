package dev.verba.transport.rdma;

import java.util.ArrayDeque;

/** What is to be closed, in the reverse of the order in which it was made, as verbs demands. */
final class Teardown implements AutoCloseable {
    private final ArrayDeque<Runnable> steps = new ArrayDeque<>();

    synchronized void add(Runnable step) {
        steps.push(step);
    }

    @Override
    public synchronized void close() {
        while (!steps.isEmpty()) {
            steps.pop().run();
        }
    }
}
