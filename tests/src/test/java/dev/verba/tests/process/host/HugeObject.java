package dev.verba.tests.process.host;

import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.IntStream;
import mpi.MPI;

/** Passes an object with an array of over 2 GiB, and one more behind it, to rank 1. No heap has room for a second copy. */
public final class HugeObject {
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Table(long[] values, char[] footer) implements Serializable {}

    private HugeObject() {}

    public static void main(String[] args) {
        MPI.run(args, world -> {
            if (world.getRank() == 0) {
                long[] values = new long[HugeMessage.COUNT];
                Arrays.setAll(values, i -> ~(long) i);
                world.sendObject(new Table(values, "the end".toCharArray()), 1, 0);
            } else {
                Table table = world.recvObject(Table.class, 0, 0);
                long right = IntStream.range(0, table.values.length)
                        .filter(i -> table.values[i] == ~(long) i)
                        .count();
                System.out.println(right + " right, and then " + new String(table.footer));
            }
        });
    }
}
