package dev.verba.tests.process.host;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordingFile;
import mpi.Comm;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Win;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whole jobs whose interrupt flag is set from before Init to after Finalize, and is set again all the time. */
@Tag("slow")
class InterruptsTest {
    static final class Program {
        private Program() {}

        /** Takes the kind of thread, and what to do. */
        public static void main(String[] args) throws InterruptedException {
            Runnable body = () -> run(args);
            Thread rank = (args[0].equals("virtual") ? Thread.ofVirtual() : Thread.ofPlatform()).start(body);
            ThreadGroup all = Thread.currentThread().getThreadGroup();
            while (rank.isAlive()) {
                if (args[1].equals("storm")) {
                    rank.interrupt();
                    all.interrupt();
                    var _ = Thread.interrupted();
                }
                LockSupport.parkNanos(200_000);
            }
        }

        private static void run(String[] args) {
            Thread.currentThread().interrupt();
            MPI.Init(args);
            Intracomm world = MPI.COMM_WORLD;
            Intercomm parent = Intercomm.getParent();
            if (!parent.isNull()) {
                parent.send(new int[] {77}, 1, MPI.INT, 0, 0);
                parent.disconnect();
            } else if (args[1].equals("abort")) {
                abortFromRankOne(world);
            } else {
                int rank = world.getRank();
                System.out.println(rank + " " + allToAll(world) + " " + windows(world)
                        + (args[1].equals("tools") ? "" : " " + ports(world) + " " + spawn(world, args)));
            }
            MPI.Finalize();
            if (!Thread.interrupted()) {
                throw new AssertionError("the flag is lost");
            }
        }

        private static void abortFromRankOne(Intracomm world) {
            if (world.getRank() == 1) {
                world.abort(9);
            }
            world.barrier();
        }

        private static int allToAll(Intracomm world) {
            int[] out = new int[world.getSize() * 100_000];
            int[] in = new int[out.length];
            Arrays.fill(out, world.getRank() + 1);
            world.allToAll(out, 100_000, MPI.INT, in, 100_000, MPI.INT);
            return Arrays.stream(in).sum();
        }

        private static int windows(Intracomm world) {
            int[] got = {0};
            try (Win window = Win.allocateShared(1 << 20, 4, MPI.INFO_NULL, world)) {
                window.fence(0);
                window.put(new int[] {10 + world.getRank()}, 1, MPI.INT, world.getRank() ^ 1, 5, 1, MPI.INT);
                window.fence(0);
                window.get(got, 1, MPI.INT, world.getRank(), 5, 1, MPI.INT);
                window.fence(0);
            }
            return got[0];
        }

        /** Ranks 0 and 1 meet by a published name, and ranks 2 and 3 over a socket. */
        private static int ports(Intracomm world) {
            int rank = world.getRank();
            String service = "interrupts-"
                    + ProcessHandle.current().parent().orElseThrow().pid();
            String port = rank == 0 ? Intracomm.openPort() : "";
            if (rank == 0) {
                Intracomm.publishName(service, port);
            }
            world.barrier();
            Intercomm met = switch (rank) {
                case 0 -> MPI.COMM_SELF.accept(port, 0);
                case 1 -> MPI.COMM_SELF.connect(Intracomm.lookupName(service), 0);
                default -> Comm.join(socketBetweenTwoAndThree(world));
            };
            int[] theirs = {0};
            met.sendRecv(new int[] {20 + rank}, 1, MPI.INT, 0, 0, theirs, 1, MPI.INT, 0, 0);
            met.disconnect();
            if (rank == 0) {
                Intracomm.unpublishName(service, port);
                Intracomm.closePort(port);
            }
            return theirs[0];
        }

        /** A channel's socket, which any interrupt would close. */
        private static Socket socketBetweenTwoAndThree(Intracomm world) {
            InetAddress loopback = InetAddress.getLoopbackAddress();
            int[] port = {0};
            if (world.getRank() == 3) {
                world.recv(port, 1, MPI.INT, 2, 0);
                return aside(() -> SocketChannel.open(new InetSocketAddress(loopback, port[0])))
                        .socket();
            }
            ServerSocketChannel server =
                    aside(() -> ServerSocketChannel.open().bind(new InetSocketAddress(loopback, 0)));
            world.send(new int[] {server.socket().getLocalPort()}, 1, MPI.INT, 3, 0);
            return aside(server::accept).socket();
        }

        private static <T> T aside(Callable<T> work) {
            CompletableFuture<T> result = new CompletableFuture<>();
            Thread.ofVirtual().start(() -> {
                try {
                    result.complete(work.call());
                } catch (Exception e) {
                    result.completeExceptionally(e);
                }
            });
            return result.join();
        }

        private static int spawn(Intracomm world, String[] args) {
            Intercomm child = world.spawn(
                    "java", new String[] {Program.class.getName(), args[0], args[1]}, 1, MPI.INFO_NULL, 0, null);
            int[] word = {0};
            if (world.getRank() == 0) {
                child.recv(word, 1, MPI.INT, 0, 0);
            }
            child.disconnect();
            return word[0];
        }
    }

    @ParameterizedTest(name = "{0} threads, {1}, {2}")
    @CsvSource({"platform, once, shm", "virtual, once, tcp", "platform, storm, tcp", "virtual, storm, shm"})
    void noCallBreaks(String threads, String interrupts, String transport) {
        Result job = Command.job(4, Program.class, "--mca", "btl", "self," + transport)
                .arguments(threads, interrupts)
                .run()
                .expectStatus(0);
        assertEquals(
                List.of("0 1000000 11 21 77", "1 1000000 10 20 0", "2 1000000 13 23 0", "3 1000000 12 22 0"),
                job.sortedLines());
        assertEquals("", job.err());
    }

    @Test
    void anAbortKeepsItsStatusAndMessage() {
        Result job = Command.job(2, Program.class)
                .arguments("virtual", "abort")
                .run()
                .expectStatus(9);
        job.expectErrorOnce("rank 1: called abort");
        assertFalse(job.err().contains("Exception"), job::toString);
    }

    @Test
    void toolsWriteTheirFiles(@TempDir Path folder) throws IOException {
        Command.job(2, Program.class, "--mca", "mpi_tools", "trace,profile,jfr")
                .arguments("virtual", "tools")
                .in(folder)
                .run()
                .expectStatus(0);
        try (Stream<Path> found = Files.walk(folder)) {
            List<Path> files = found.filter(Files::isRegularFile).toList();
            assertEquals(4, files.size(), files::toString);
            for (Path file : files) {
                String text = file.toString().endsWith(".jfr")
                        ? RecordingFile.readAllEvents(file).stream()
                                .filter(event -> event.hasField("sentBytes"))
                                .toList()
                                .toString()
                        : Files.readString(file);
                assertTrue(text.contains("Alltoall"), file::toString);
            }
        }
    }
}
