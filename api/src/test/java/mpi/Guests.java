package mpi;

import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Threads of a host, which join jobs on loopback. */
final class Guests {
    static final String SECRET = "of the tests";

    private Guests() {}

    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    static IntFunction<Rendezvous> atAddress(int size) throws IOException {
        int port = freePort();
        return rank -> Rendezvous.of(rank, size, "127.0.0.1", port, SECRET);
    }

    /** The all-gather gives its strings backwards. */
    static IntFunction<Rendezvous> byAllGather(int size) {
        String[] said = new String[size];
        CyclicBarrier all = new CyclicBarrier(size);
        return rank -> Rendezvous.of(rank, size, own -> {
                    said[size - 1 - rank] = own;
                    all.await();
                    return said.clone();
                })
                .with("btl_tcp_if_include", "127.0.0.0/8");
    }

    static <T> Future<T> begin(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        Thread.ofPlatform().daemon().start(task);
        return task;
    }

    static <T> List<Future<T>> begin(int size, IntFunction<Rendezvous> places, RankFunction<T> program) {
        return IntStream.range(0, size)
                .mapToObj(rank -> begin(() -> MPI.call(places.apply(rank), program)))
                .toList();
    }

    static <T> T result(Future<T> rank) throws Exception {
        return rank.get(2, TimeUnit.MINUTES);
    }

    static Throwable failure(Future<?> rank) {
        return assertThrows(ExecutionException.class, () -> result(rank)).getCause();
    }

    static MPIException expectError(Future<?> rank, String... words) {
        MPIException error = assertInstanceOf(MPIException.class, failure(rank));
        for (String word : words) {
            assertTrue(error.getMessage().contains(word), error::getMessage);
        }
        return error;
    }
}
