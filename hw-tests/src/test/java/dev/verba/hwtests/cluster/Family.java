package dev.verba.hwtests.cluster;

import mpi.Intercomm;
import mpi.MPI;

/** Rank 1 spawns a child, with which every parent then swaps a number. With an argument, it only sleeps. */
final class Family {
    private Family() {}

    public static void main(String[] args) throws InterruptedException {
        if (args.length > 0) {
            Thread.sleep(Long.MAX_VALUE);
        }
        MPI.Init(args);
        Intercomm others = Intercomm.getParent();
        boolean child = !others.isNull();
        if (!child) {
            others = MPI.COMM_WORLD.spawn("java", new String[] {Family.class.getName()}, 1, MPI.INFO_NULL, 1, null);
        }
        int sum = 0;
        for (int other = 0; other < others.getRemoteSize(); other++) {
            int[] number = {child ? 10 : MPI.COMM_WORLD.getRank() + 1};
            others.sendRecvReplace(number, 1, MPI.INT, other, 0, other, 0);
            sum += number[0];
        }
        System.out.println((child ? "child" : "parent") + " on " + MPI.getProcessorName() + " got " + sum);
        others.disconnect();
        MPI.Finalize();
    }
}
