package dev.verba.tests.check;

import static mpi.MPI.DOUBLE;
import static mpi.MPI.FLOAT;
import static mpi.MPI.INT;
import static mpi.MPI.SUM;

import java.nio.IntBuffer;
import mpi.CartComm;
import mpi.Datatype;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Message;
import mpi.Prequest;
import mpi.Request;
import mpi.Span;

/** Programs whose calls do not suit each other. None may get past the call at fault. */
final class Mismatches {
    private Mismatches() {}

    private static void unreachable() {
        throw new AssertionError("the program went on");
    }

    @Scenario({
        "type signatures",
        "tag 5 on MPI_COMM_WORLD",
        "rank 0 sends 4 INT in MPI_Send at <ints>",
        "rank 1 receives them as 2 DOUBLE in MPI_Recv at <doubles>"
    })
    static void intsAsDoubles(Intracomm world, int rank) {
        if (rank == 0) {
            world.send(new int[4], 4, INT, 1, 5); // ints
        } else {
            world.recv(new double[2], 2, DOUBLE, 0, 5); // doubles
            unreachable();
        }
    }

    @Scenario({"sends 2 INTEGER4 in MPI_Bsend_init", "as 2 INTEGER8 in MPI_Irecv at <wide>"})
    static void narrowIntegersAsWide(Intracomm world, int rank) {
        if (rank == 0) {
            world.bSendInit(new int[2], 2, MPI.INTEGER4, 1, 0).start();
        } else {
            world.iRecv(new long[2], 2, MPI.INTEGER8, -1, -1).waitFor(); // wide
            unreachable();
        }
    }

    @Scenario({"sends 2 INTEGER8", "as 2 INTEGER4"})
    static void theTypeExplainsAFatalTruncation(Intracomm world, int rank) {
        MPI.Init(null);
        if (rank == 0) {
            world.send(new long[2], 2, MPI.INTEGER8, 1, 0);
        } else {
            world.recv(new int[2], 2, MPI.INTEGER4, 0, 0);
        }
    }

    @Scenario({"sends 1 {1 INT, 1 FLOAT}", "as 1 {1 FLOAT, 1 INT} in MPI_Mrecv"})
    static void membersInAnotherOrder(Intracomm world, int rank) {
        Datatype[] members = rank == 0 ? new Datatype[] {INT, FLOAT} : new Datatype[] {FLOAT, INT};
        Datatype struct = Datatype.createStruct(new int[] {1, 1}, new int[] {0, 4}, members);
        struct.commit();
        if (rank == 0) {
            world.send(new byte[8], 1, struct, 1, 0);
        } else {
            Message message = new Message();
            message.mProbe(0, 0, world);
            message.mRecv(new byte[8], 1, struct);
            unreachable();
        }
    }

    @Scenario({"sends 4 INT in MPI_Psend_init", "as 4 FLOAT in MPI_Precv_init"})
    static void partitionsOfAnotherType(Intracomm world, int rank) {
        Prequest request = rank == 0
                ? world.pSendInit(new int[4], 2, 2, INT, 1, 0, MPI.INFO_NULL)
                : world.pRecvInit(new float[4], 2, 2, FLOAT, 0, 0, MPI.INFO_NULL);
        request.start();
        request.waitFor();
    }

    @Scenario({
        "disagree on the operation in collective call 1 on MPI_COMM_WORLD",
        "rank 0 in MPI_Bcast at <one>",
        "rank 1 in MPI_Allreduce at <other>"
    })
    static void operations(Intracomm world, int rank) {
        if (rank == 0) {
            world.bcast(new int[1], 1, INT, 0); // one
        } else {
            world.allReduce(new int[1], 1, INT, SUM); // other
        }
        unreachable();
    }

    @Scenario({
        "disagree on the root",
        "rank 0 in MPI_Ibcast at <root>, root 0",
        "rank 1 in MPI_Ibcast at <root>, root 1"
    })
    static void rootsOfAPolledCollective(Intracomm world, int rank) {
        Request request = world.iBcast(new int[1], 1, INT, rank); // root
        while (!request.test()) {
            Correct.sleep(1);
        }
        unreachable();
    }

    @Scenario({"disagree on the reduction", "with SUM", "with MAX"})
    static void reductions(Intracomm world, int rank) {
        world.reduce(new int[1], 1, INT, rank == 0 ? SUM : MPI.MAX, 0);
        unreachable();
    }

    @Scenario({"disagree on the size", "with SUM of 2 DOUBLE", "with SUM of 3 DOUBLE"})
    static void sizes(Intracomm world, int rank) {
        world.allReduce(Span.of(new double[2 + rank]), SUM);
        unreachable();
    }

    @Scenario({"disagree on the type signature", "Rank 0 has 1 INT for rank 1, which expects 1 FLOAT"})
    static void signaturesOfAPersistentCollective(Intracomm world, int rank) {
        world.bcastInit(MPI.newByteBuffer(4), 1, rank == 0 ? INT : FLOAT, 0, MPI.INFO_NULL);
        unreachable();
    }

    @Scenario(
            ranks = 4,
            value = {"disagree on the size", "Rank 2 has 1 INT for rank 3, which expects 2 INT"})
    static void oneCountOfAGather(Intracomm world, int rank) {
        int[] counts = {1, 1, 2, 1};
        world.gatherv(new int[1], 1, INT, new int[5], counts, new int[] {0, 1, 2, 4}, INT, 3);
        unreachable();
    }

    @Scenario({"disagree on the size", "MPI_Neighbor_allgather"})
    static void neighbours(Intracomm world, int rank) {
        CartComm line = world.createCart(new int[] {2}, new boolean[] {false}, false);
        line.neighborAllGather(new int[2], 1 + rank, INT, new int[4], 1 + rank, INT);
        unreachable();
    }

    @Scenario(
            ranks = 3,
            value = {"disagree on the root", "root MPI.ROOT"})
    static void rootsBetweenGroups(Intracomm world, int rank) {
        Intercomm bridge = world.createIntercomm(world.split(rank / 2, 0), 0, rank < 2 ? 2 : 0, 0);
        bridge.bcast(new int[1], 1, INT, new int[] {MPI.ROOT, MPI.PROC_NULL, 1}[rank]);
        unreachable();
    }

    @Scenario({"send buffer changed in flight on rank 0", "MPI_Isend at <start> was given it", "MPI_Wait at <end> found"
    })
    static void aSendBufferChanges(Intracomm world, int rank) {
        int[] data = new int[4];
        if (rank == 0) {
            Request send = world.iSend(data, 4, INT, 1, 0); // start
            data[3] = 1;
            send.waitFor(); // end
            unreachable();
        } else {
            world.recv(data, 4, INT, 0, 0);
        }
    }

    @Scenario({"send buffer changed in flight on rank 1", "MPI_Iallreduce"})
    static void anOperandChanges(Intracomm world, int rank) {
        IntBuffer operand = MPI.newIntBuffer(1);
        Request sum = world.iAllReduce(operand, MPI.newIntBuffer(1), 1, INT, SUM);
        operand.put(0, rank);
        sum.waitFor();
    }

    @Scenario(
            ranks = 1,
            value = {
                "two pending receives overlap on rank 0",
                "MPI_Irecv at <low> writes within bytes 0 to 19 of the array",
                "MPI_Recv at <high> writes within bytes 16 to 31"
            })
    static void receivesOverlap(Intracomm world, int rank) {
        int[] data = new int[8];
        world.iRecv(data, 5, INT, rank, 0); // low
        world.recv(MPI.slice(data, 4), 4, INT, rank, 1); // high
    }

    @Scenario({"two pending receives overlap", "MPI_Irecv at <column>", "MPI_Recv_init at <row>"})
    static void aRowCrossesAColumn(Intracomm world, int rank) {
        Datatype column = Datatype.createVector(4, 1, 4, INT);
        column.commit();
        IntBuffer matrix = MPI.newIntBuffer(16);
        world.iRecv(matrix.slice(1, 15), 1, column, 1 - rank, 0); // column
        world.recvInit(matrix.slice(8, 4), 4, INT, 1 - rank, 1).start(); // row
        unreachable();
    }
}
