package dev.verba.tests.check;

import static mpi.MPI.ANY_SOURCE;
import static mpi.MPI.ANY_TAG;
import static mpi.MPI.INT;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import mpi.Comm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Message;
import mpi.Prequest;
import mpi.Request;
import mpi.Win;

/** Programs that can never finish, or only by luck. */
final class Deadlocks {
    private static final long FOR_EVER_MILLIS = 600_000;

    private Deadlocks() {}

    @Scenario({
        "deadlock: ranks 0, 1 can never go on.",
        "rank 0 in MPI_Recv at <receive>\n    waiting for a message from rank 1 with tag 3 on MPI_COMM_WORLD",
        "rank 1 in MPI_Recv at <receive>\n    waiting for a message from rank 0 with tag 3 on MPI_COMM_WORLD"
    })
    static void bothReceiveFirst(Intracomm world, int rank) {
        world.recv(new int[1], 1, INT, 1 - rank, 3); // receive
    }

    @Scenario({
        "deadlock that only buffering hides",
        "rank 0 in MPI_Send at <send>\n    waiting for rank 1 to receive 1 INT with tag 0",
        "rank 1 in MPI_Send at <send>",
        "use sendRecv"
    })
    static void bothSendFirst(Intracomm world, int rank) {
        world.send(new int[1], 1, INT, 1 - rank, 0); // send
        world.recv(new int[1], 1, INT, 1 - rank, 0);
    }

    @Scenario({"deadlock: ranks 0, 1", "to receive 1000000 INT", "use sendRecv"})
    static void bothSendFirstTooMuchToBuffer(Intracomm world, int rank) {
        world.send(new int[1_000_000], 1_000_000, INT, 1 - rank, 0);
    }

    @Scenario(
            ranks = 3,
            value = {"only buffering hides", "rank 2 in MPI_Wait at <wait>", "rank 0 to receive", "Send_init at <init>"
            })
    static void aRingWaitsForPersistentSends(Intracomm world, int rank) {
        Prequest send = world.sendInit(new int[1], 1, INT, (rank + 1) % 3, 0); // init
        send.start();
        send.waitFor(); // wait
        world.recv(new int[1], 1, INT, ANY_SOURCE, 0);
    }

    @Scenario({
        "only buffering hides",
        "rank 0 in MPI_Bcast at <bcast>\n    waiting for rank 1 to call it",
        "A collective"
    })
    static void aBroadcastMustReturnEarly(Intracomm world, int rank) {
        if (rank == 1) {
            world.recv(new int[1], 1, INT, 0, 0);
        }
        world.bcast(new int[1], 1, INT, 0); // bcast
        if (rank == 0) {
            world.send(new int[1], 1, INT, 1, 0);
        }
    }

    @Scenario({"deadlock: ranks 0, 1", "Rank 0 skipped the collective MPI_Allreduce at <skipped>."})
    static void oneRankSkipsACollectiveAndSendsOn(Intracomm world, int rank) {
        if (rank == 1) {
            world.allReduce(new int[] {1}, 1, INT, MPI.SUM); // skipped
            world.recv(new int[1], 1, INT, 0, 0);
            world.send(new int[1], 1, INT, 0, 0);
        } else {
            world.send(new int[1], 1, INT, 1, 0);
            world.recv(new int[1], 1, INT, 1, 0);
        }
    }

    @Scenario({"deadlock: ranks 0, 1", "Rank 1 skipped the collective MPI_Bcast at <unheard>."})
    static void oneRankSkipsABroadcastThatReturnsEarly(Intracomm world, int rank) {
        if (rank == 0) {
            world.bcast(new int[] {1}, 1, INT, 0); // unheard
            world.send(new int[1], 1, INT, 1, 0);
        } else {
            world.recv(new int[1], 1, INT, 0, 0);
        }
    }

    @Scenario({"deadlock: ranks 0, 1", "Rank 1 skipped the collective MPI_Bcast at <last>."})
    static void oneRankSkipsTheLastBroadcast(Intracomm world, int rank) {
        if (rank == 0) {
            world.bcast(new int[] {1}, 1, INT, 0); // last
        }
    }

    @Scenario({"only buffering hides", "rank 0 in MPI_Send at <early>", "a short send returns"})
    static void aSendCrossesABarrier(Intracomm world, int rank) {
        if (rank == 0) {
            world.send(new int[1], 1, INT, 1, 0); // early
        }
        world.barrier();
        if (rank == 1) {
            world.recv(new int[1], 1, INT, 0, 0);
        }
    }

    @Scenario({
        "deadlock: ",
        "with tag 8",
        "only the tag differs in rank 0's message: 2 INT with tag 7 on MPI_COMM_WORLD, from MPI_Send at <seven>"
    })
    static void aWrongTag(Intracomm world, int rank) {
        if (rank == 0) {
            world.send(new int[2], 2, INT, 1, 7); // seven
        } else {
            world.recv(new int[2], 2, INT, 0, 8);
        }
    }

    @Scenario({
        "rank 1 in MPI_Probe at <probe>",
        "from any rank with any tag on the communicator of MPI_Comm_dup at <dup>",
        "only the communicator differs",
        "MPI_Bsend"
    })
    static void aWrongCommunicator(Intracomm world, int rank) {
        Comm other = world.dup(); // dup
        if (rank == 0) {
            world.bSend(new int[1], 1, INT, 1, 0);
        } else {
            other.probe(ANY_SOURCE, ANY_TAG); // probe
        }
    }

    @Scenario(
            ranks = 4,
            value = {"ranks 0-2 in MPI_Finalize", "waiting for rank 3 to call it", "rank 3 in MPI_Mprobe at <mprobe>"})
    static void everySenderHasReachedFinalize(Intracomm world, int rank) {
        if (rank == 3) {
            new Message().mProbe(ANY_SOURCE, 0, world); // mprobe
        }
    }

    @Scenario(
            ranks = 3,
            value = {"deadlock: ranks 1, 2 can never", "from rank 2 (0 in the communicator) with tag 0 on backwards"})
    static void twoAreStuckWhileTheThirdSleeps(Intracomm world, int rank) throws InterruptedException {
        Comm backwards = world.split(0, -rank);
        backwards.setName("backwards");
        switch (rank) {
            case 0 -> Thread.sleep(FOR_EVER_MILLIS);
            case 1 -> backwards.recv(new int[1], 1, INT, 0, 0);
            default -> world.barrier();
        }
    }

    @Scenario({"rank 0 in MPI_Waitall at <all>", "with tag 2 on MPI_COMM_WORLD (MPI_Irecv at <second>)", "MPI_Barrier"})
    static void oneOfAllNeverComes(Intracomm world, int rank) {
        if (rank == 0) {
            Request first = world.iRecv(new int[1], 1, INT, 1, 1);
            Request second = world.iRecv(new int[1], 1, INT, 1, 2); // second
            Request.waitAll(new Request[] {first, MPI.REQUEST_NULL, second}); // all
        } else {
            world.send(new int[1], 1, INT, 0, 1);
        }
        world.barrier();
    }

    @Scenario({"rank 0 in MPI_Waitany at <any>, for any one of these:", "a message from rank 1", "(MPI_Ibarrier at"})
    static void noneOfAnyComes(Intracomm world, int rank) {
        Request message = world.iRecv(new int[1], 1, INT, 1 - rank, 0);
        Request barrier = rank == 0 ? world.iBarrier() : MPI.REQUEST_NULL;
        Request.waitAny(new Request[] {message, barrier}); // any
    }

    @Scenario({"waiting for rank 1 to call it on MPI_COMM_WORLD (MPI_Barrier_init at <made>)"})
    static void onlyOneStartsAPersistentCollective(Intracomm world, int rank) {
        Prequest barrier = world.barrierInit(MPI.INFO_NULL); // made
        for (int round = rank; round < 2; round++) {
            barrier.start();
            barrier.waitFor();
        }
        barrier = null;
        System.gc();
    }

    @Scenario({"rank 0 in MPI_Win_fence", "on the window of MPI_Win_create at <window>", "rank 1 in MPI_Barrier"})
    static void aFenceMeetsABarrier(Intracomm world, int rank) {
        Win window = new Win(new int[1], 1, 1, MPI.INFO_NULL, world); // window
        if (rank == 0) {
            window.fence(0);
        }
        world.barrier();
    }

    @Scenario({"rank 0 in MPI_Recv at", "\n  and in MPI_Recv at"})
    static void everyThreadWaitsOrIdles(Intracomm world, int rank) {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        pool.execute(() -> world.recv(new int[1], 1, INT, 1 - rank, 1));
        pool.execute(() -> {});
        pool.shutdown();
        world.recv(new int[1], 1, INT, 1 - rank, 2);
    }

    @Scenario({"deadlock: ranks 0, 1"})
    static void aHeartbeatOfAProgramWithoutThreadsHidesNothing(Intracomm world, int rank) {
        MPI.Init(null);
        Thread.ofPlatform().daemon().start(() -> Correct.sleep(FOR_EVER_MILLIS));
        world.recv(new int[1], 1, INT, 1 - rank, 0);
    }

    @Scenario(
            ranks = 1,
            value = {"rank 0 can never go on", "MPI_Ssend"})
    static void aRankWaitsForItself(Intracomm world, int rank) {
        world.sSend(new int[1], 1, INT, rank, 0);
    }

    @Scenario({"rank 0 in MPI_Finalize at <finalize>", "rank 1 in MPI_Recv"})
    static void aRankWithADeleterHasReachedFinalize(Intracomm world, int rank) {
        MPI.COMM_SELF.setAttr(Comm.createKeyval(null, (_, _, _) -> {}), "value");
        if (rank == 1) {
            world.recv(new int[1], 1, INT, 0, 0);
        }
        MPI.Finalize(); // finalize
    }

    @Scenario({"the reason for it all"})
    static void anExceptionThatPassesFinalizeIsWhatIsSeen(Intracomm world, int rank) {
        try {
            if (rank == 0) {
                throw new IllegalStateException("the reason for it all");
            }
            world.barrier();
        } finally {
            MPI.Finalize();
        }
    }

    @Scenario({"rank 0 in the future of MPI_Irecv at <future>\n    waiting for a message from rank 1"})
    static void futuresWaitForEachOther(Intracomm world, int rank) throws Exception {
        Request request = world.iRecv(new int[1], 1, INT, 1 - rank, 0); // future
        request.toFuture().get();
    }
}
