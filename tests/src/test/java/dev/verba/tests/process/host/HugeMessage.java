package dev.verba.tests.process.host;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import mpi.Comm;
import mpi.MPI;
import mpi.Status;

/** Passes one message of over 2 GiB from rank 0 to rank 1, in an array or off the heap, and checks every element. */
public final class HugeMessage {
    static final int COUNT = (1 << 28) + 1001;

    private HugeMessage() {}

    public static void main(String[] args) {
        MPI.Init(args);
        Comm world = MPI.COMM_WORLD;
        Object buffer =
                args[0].equals("array") ? new long[COUNT] : Arena.global().allocate(JAVA_LONG, COUNT);
        MemorySegment data = buffer instanceof long[] array ? MemorySegment.ofArray(array) : (MemorySegment) buffer;
        if (world.getRank() == 0) {
            for (int i = 0; i < COUNT; i++) {
                data.setAtIndex(JAVA_LONG, i, ~(long) i);
            }
            world.send(buffer, COUNT, MPI.LONG, 1, 0);
        } else {
            Status status = world.recv(buffer, COUNT, MPI.LONG, 0, 0);
            int right = 0;
            while (right < COUNT && data.getAtIndex(JAVA_LONG, right) == ~(long) right) {
                right++;
            }
            System.out.println(right + " right of " + status.getCount(MPI.LONG) + ", in "
                    + status.getElementsX(MPI.BYTE).getCount() + " bytes, which as an int are "
                    + status.getCount(MPI.BYTE));
        }
        MPI.Finalize();
    }
}
