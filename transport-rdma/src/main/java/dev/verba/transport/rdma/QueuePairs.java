package dev.verba.transport.rdma;

import dev.verba.transport.rdma.verbs.VerbsException;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Owns every link's queue pair, finished or not, and keeps the transport from closing while a thread works on one. */
final class QueuePairs implements AutoCloseable {
    interface Work<T> {
        T run() throws VerbsException;
    }

    private final ReadWriteLock lock = new ReentrantReadWriteLock();
    private final Set<Teardown> all = ConcurrentHashMap.newKeySet();
    private boolean closed;

    /** {@return a teardown for one link, which runs at the latest when the transport closes} */
    Teardown newTeardown() {
        Teardown teardown = new Teardown();
        all.add(teardown);
        return teardown;
    }

    /** Runs a teardown now, and lets go of it. */
    void finish(Teardown teardown) {
        teardown.close();
        all.remove(teardown);
    }

    /** Runs work that does not wait for a peer. */
    <T> T whileOpen(Work<T> work) throws VerbsException, IOException {
        lock.readLock().lock();
        try {
            if (closed) {
                throw new IOException("the RDMA transport is closed");
            }
            return work.run();
        } finally {
            lock.readLock().unlock();
        }
    }

    @Override
    public void close() {
        lock.writeLock().lock();
        try {
            closed = true;
            all.forEach(Teardown::close);
        } finally {
            lock.writeLock().unlock();
        }
    }
}
