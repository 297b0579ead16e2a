package dev.verba.tests.process.cases;

import java.io.IOException;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.File;
import mpi.Info;
import mpi.MPI;
import mpi.Request;

/** Every call on files, with derived types in memory and in the file. */
final class FileCases extends Cases {
    private static final int SCRATCH = MPI.MODE_CREATE | MPI.MODE_EXCL | MPI.MODE_RDWR | MPI.MODE_DELETE_ON_CLOSE;
    private static final int GAP = -1;

    private final Datatype everyOther = committed(Datatype.createResized(MPI.INT, 0, 8));

    private String newName() {
        long[] number = {System.nanoTime()};
        world.bcast(number, 1, MPI.LONG, 0);
        return Path.of(System.getProperty("java.io.tmpdir"), "verba-case-" + number[0])
                .toString();
    }

    private static Info hint(String key, String value) {
        Info info = new Info();
        info.set(key, value);
        return info;
    }

    private void interleave(File file, String datarep) {
        file.setView(4L * rank, MPI.INT, committed(Datatype.createResized(MPI.INT, 0, 4 * size)), datarep);
    }

    /** {@return items of {@link #everyOther}} */
    private static int[] spread(int count, IntUnaryOperator valueAt) {
        return IntStream.range(0, 2 * count)
                .map(i -> i % 2 == 0 ? valueAt.applyAsInt(i / 2) : GAP)
                .toArray();
    }

    private void expectCounting(File file, int count, String datarep) {
        file.sync();
        file.setView(0, MPI.INT, MPI.INT, datarep);
        int[] all = new int[count];
        expectEqual(4L * count, file.getSize(), "the size");
        file.readAt(0, all, count, MPI.INT);
        expectArray(IntStream.range(0, count).toArray(), all, "the file");
    }

    @Case
    void twoPhaseWithLongMessages() {
        int count = 40_000;
        try (File file = new File(world, newName(), SCRATCH, hint("cb_buffer_size", "300001"))) {
            for (String datarep : List.of("native", "external32")) {
                interleave(file, datarep);
                int[] values = spread(count, i -> i * size + rank);
                file.writeAll(values, count, everyOther);
                IntBuffer got = MPI.newIntBuffer(count + 1).put(count, GAP);
                expectEqual(count, file.readAtAll(0, got, count + 1, MPI.INT).getCount(MPI.INT), "the count");
                expect(IntStream.range(0, count).allMatch(i -> got.get(i) == values[2 * i]), "the values came back");
                expectEqual(GAP, got.get(count), "what lay past the end");
                expectCounting(file, count * size, datarep);
            }
        }
    }

    @Case
    void everyFormOfAccess() {
        int n = 5;
        try (File file = new File(world, newName(), SCRATCH)) {
            interleave(file, "internal");
            int[][] out = new int[10][];
            int[][] in = new int[10][];
            Arrays.setAll(out, form -> spread(n, i -> (form * n + i) * size + rank));
            Arrays.setAll(in, _ -> spread(n, _ -> GAP));

            file.write(out[0], n, everyOther);
            file.writeAll(out[1], n, everyOther);
            file.writeAllBegin(out[2], n, everyOther);
            file.writeAllEnd(out[2]);
            Request.waitAll(new Request[] {
                file.iWrite(out[3], n, everyOther),
                file.iWriteAll(out[4], n, everyOther),
                file.iWriteAt(5L * n, out[5], n, everyOther),
                file.iWriteAtAll(6L * n, out[6], n, everyOther)
            });
            file.setAtomicity(true);
            file.writeAt(7L * n, out[7], n, everyOther);
            file.writeAtAll(8L * n, out[8], n, everyOther);
            file.setAtomicity(false);
            file.writeAtAllBegin(9L * n, out[9], n, everyOther);
            file.writeAtAllEnd(out[9]);

            file.seek(-file.getPosition(), MPI.SEEK_CUR);
            file.read(in[0], n, everyOther);
            file.readAll(in[1], n, everyOther);
            file.readAllBegin(in[2], n, everyOther);
            file.readAllEnd(in[2]);
            Request.waitAll(new Request[] {
                file.iRead(in[3], n, everyOther),
                file.iReadAll(in[4], n, everyOther),
                file.iReadAt(5L * n, in[5], n, everyOther),
                file.iReadAtAll(6L * n, in[6], n, everyOther)
            });
            file.readAt(7L * n, in[7], n, everyOther);
            file.readAtAll(8L * n, in[8], n, everyOther);
            file.readAtAllBegin(9L * n, in[9], n, everyOther);
            file.readAtAllEnd(in[9]);
            for (int form = 0; form < in.length; form++) {
                expectArray(out[form], in[form], "form " + form);
            }
            expectCounting(file, 10 * n * size, "native");
        }
    }

    @Case
    void sharedPointersNeedNoCallByRankZero() throws IOException {
        for (String kind : List.of("memory", "messages")) {
            String name = newName();
            try (File file = new File(world, name, SCRATCH, hint("shared_pointer", kind))) {
                file.setView(0, MPI.INT, MPI.INT, "native");
                while (rank == 0 && Files.size(Path.of(name)) < 8L * (size - 1)) {
                    LockSupport.parkNanos(1_000_000);
                }
                file.writeShared(new int[] {1 + rank}, 1, MPI.INT);
                file.iWriteShared(new int[] {1 + rank}, 1, MPI.INT).waitFor();
                file.writeOrdered(spread(2, _ -> rank), 2, everyOther);
                int[] got = {rank};
                file.writeOrderedBegin(got, 1, MPI.INT);
                file.writeOrderedEnd(got);
                expectEqual(5L * size, file.getPositionShared(), "the shared pointer");

                file.seekShared(0, MPI.SEEK_SET);
                int[] sum = new int[1];
                file.readShared(sum, 1, MPI.INT);
                file.iReadShared(got, 1, MPI.INT).waitFor();
                sum[0] += got[0];
                world.allReduce(sum, 1, MPI.INT, MPI.SUM);
                expectEqual(size * (size + 1L), sum[0], "the sum of what was written in any order");
                int[] three = {GAP, GAP, GAP};
                file.readOrdered(three, 2, everyOther);
                file.readOrderedBegin(got, 1, MPI.INT);
                file.readOrderedEnd(got);
                expectArray(new int[] {rank, GAP, rank}, three, "the ordered pair");
                expectEqual(rank, got[0], "the ordered value");
            }
        }
    }

    @Case
    void sizesAndOffsetsPastFourGibibytes() {
        long far = 5L << 30;
        String name = newName();
        try (File file = new File(world, name, MPI.MODE_CREATE | MPI.MODE_EXCL | MPI.MODE_RDWR)) {
            file.preallocate(KIB);
            expectEqual(KIB, file.getSize(), "the size");
            interleave(file, "native");
            file.writeAtAll(far / 4, new int[] {rank, -rank}, 2, MPI.INT);
            expectEqual(far * size + 4L * rank, file.getByteOffset(far / 4), "the byte offset");
            file.setSize((far + 4) * size);
            int[] got = {GAP, GAP};
            file.readAt(far / 4, got, 2, MPI.INT);
            expectArray(new int[] {rank, GAP}, got, "what is left");
        }
        if (rank == 0) {
            File.delete(name);
        }
        expectError(MPI.ERR_NO_SUCH_FILE, () -> new File(world, name, MPI.MODE_RDONLY));
    }

    @Case
    void onlyHintsInEffectAreReported() {
        try (File file = new File(world, newName(), SCRATCH, hint("foo", "bar"))) {
            expect(file.getInfo().get("foo") == null, "an ignored hint is absent");
            expect(file.getInfo().get("cb_buffer_size") != null, "a default is reported");
            file.setInfo(hint("cb_nodes", "1"));
            expect("1".equals(file.getInfo().get("cb_nodes")), "a given hint is reported");
        }
    }

    @Case
    void aFullDiskFailsEveryRank() {
        try (File file = new File(world, "/dev/full", MPI.MODE_WRONLY)) {
            interleave(file, "native");
            expectError(MPI.ERR_NO_SPACE, () -> file.writeAll(new int[100], 100, MPI.INT));
        }
    }
}
