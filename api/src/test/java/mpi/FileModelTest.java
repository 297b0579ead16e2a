package mpi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded views, hints, buffers and forms of access, against an array that stands for the file. */
class FileModelTest {
    private static final int TRIALS = 5;

    @TempDir
    Path folder;

    /** One rank's view: where the ints of an item lie, and how far apart the items are, all in ints. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Pattern(int displacement, int[] places, int extent, int offset, int count) {
        static Pattern draw(SplittableRandom random, boolean ascending) {
            int block = random.nextInt(4) == 0 ? random.nextInt(1, 20) : 1;
            int gap = random.nextInt(8) == 0 ? 6000 : 4;
            int[] places = new int[block * random.nextInt(1, 5)];
            int next = 0;
            for (int i = 0; i < places.length; i++) {
                next += i % block == 0 ? random.nextInt(gap) : 0;
                places[ascending ? i : places.length - 1 - i] = next++;
            }
            int count = random.nextInt(6) == 0 ? 0 : random.nextInt(gap > 4 ? 8 : 200);
            return new Pattern(random.nextInt(9), places, next + random.nextInt(3), random.nextInt(5), count);
        }

        int indexOf(int nth) {
            return displacement + (offset + nth) / places.length * extent + places[(offset + nth) % places.length];
        }

        void apply(File file, String datarep) {
            Datatype item = Datatype.createIndexedBlock(1, places, MPI.INT);
            Datatype filetype = TestFiles.committed(Datatype.createResized(item, 0, 4 * extent));
            file.setView(4L * displacement, MPI.INT, filetype, datarep);
            filetype.free();
        }
    }

    @ParameterizedTest(name = "{0} ranks")
    @ValueSource(ints = {1, 2, 3, 5})
    void writesKeepHolesAndReadsStopAtTheEnd(int ranks) {
        int[] runs = new int[ranks];
        Cluster.simulated(ranks).run(world -> {
            long seed = Long.getLong("verba.seed", 1) + runs[world.getRank()]++;
            SplittableRandom random = new SplittableRandom(100 * seed + ranks);
            for (int trial = 0; trial < TRIALS; trial++) {
                trial(world, random);
            }
        });
    }

    private void trial(Intracomm world, SplittableRandom random) throws IOException {
        int rank = world.getRank();
        String datarep = List.of("native", "internal", "external32").get(random.nextInt(3));
        ByteOrder order = datarep.equals("external32") ? ByteOrder.BIG_ENDIAN : ByteOrder.nativeOrder();
        try (File file = TestFiles.scratch(world, folder)) {
            int[] model = Ints.array(random.nextInt(600), i -> -i - 1);
            file.setView(0, MPI.INT, MPI.INT, datarep);
            file.writeAtAll(0, model, rank == 0 ? model.length : 0, MPI.INT);
            for (int step = 0; step < 3; step++) {
                file.setInfo(TestFiles.info(
                        "cb_buffer_size", "" + random.nextInt(50, 64 << random.nextInt(12)),
                        "cb_nodes", "" + random.nextInt(1, 6),
                        "romio_ds_write", random.nextInt(3) == 0 ? "disable" : "enable"));
                file.setAtomicity(random.nextInt(8) == 0);
                model = write(world, file, random, datarep, model, step);
                assertArrayEquals(model, TestFiles.ints(world, folder, order));
                read(world, file, random, datarep, model);
            }
        }
    }

    private static Pattern[] patterns(Comm world, SplittableRandom random, boolean ascending) {
        return Stream.generate(() -> Pattern.draw(random, ascending))
                .limit(world.getSize())
                .toArray(Pattern[]::new);
    }

    /** Ranks overlap, so all write the same value to a place. */
    private static int[] write(Comm world, File file, SplittableRandom random, String datarep, int[] old, int step) {
        Pattern[] patterns = patterns(world, random, random.nextInt(8) > 0);
        int[] model = old.clone();
        for (Pattern pattern : patterns) {
            for (int i = 0; i < pattern.count; i++) {
                int index = pattern.indexOf(i);
                model = index < model.length ? model : Arrays.copyOf(model, index + 1);
                model[index] = 3 * index + step + 1;
            }
        }
        Pattern own = patterns[world.getRank()];
        own.apply(file, datarep);
        Ints data = new Ints(
                Ints.Kind.number(random.nextInt(7) + world.getRank()), own.count, i -> 3 * own.indexOf(i) + step + 1);
        Object buffer = data.buffer;
        file.seek(own.offset, MPI.SEEK_SET);
        Status status = switch (random.nextInt(10)) {
            case 0 -> file.writeAt(own.offset, buffer, own.count, data.type);
            case 1 -> file.write(buffer, own.count, data.type);
            case 2 -> file.iWriteAt(own.offset, buffer, own.count, data.type).waitStatus();
            case 3 -> file.iWrite(buffer, own.count, data.type).waitStatus();
            case 4 -> file.writeAtAll(own.offset, buffer, own.count, data.type);
            case 5 -> file.writeAll(buffer, own.count, data.type);
            case 6 -> file.iWriteAtAll(own.offset, buffer, own.count, data.type).waitStatus();
            case 7 -> file.iWriteAll(buffer, own.count, data.type).waitStatus();
            case 8 -> {
                file.writeAtAllBegin(own.offset, buffer, own.count, data.type);
                yield file.writeAtAllEnd(buffer);
            }
            default -> {
                file.writeAllBegin(buffer, own.count, data.type);
                yield file.writeAllEnd(buffer);
            }
        };
        assertEquals(own.count, status.getCount(MPI.INT));
        return model;
    }

    private static void read(Comm world, File file, SplittableRandom random, String datarep, int[] model) {
        Pattern own = patterns(world, random, random.nextInt(8) > 0)[world.getRank()];
        own.apply(file, datarep);
        Ints data = Ints.blank(Ints.Kind.number(random.nextInt(7) + world.getRank()), own.count);
        Object buffer = data.buffer;
        file.seek(own.offset, MPI.SEEK_CUR);
        Status status = switch (random.nextInt(10)) {
            case 0 -> file.readAt(own.offset, buffer, own.count, data.type);
            case 1 -> file.read(buffer, own.count, data.type);
            case 2 -> file.iReadAt(own.offset, buffer, own.count, data.type).waitStatus();
            case 3 -> file.iRead(buffer, own.count, data.type).waitStatus();
            case 4 -> file.readAtAll(own.offset, buffer, own.count, data.type);
            case 5 -> file.readAll(buffer, own.count, data.type);
            case 6 -> file.iReadAtAll(own.offset, buffer, own.count, data.type).waitStatus();
            case 7 -> file.iReadAll(buffer, own.count, data.type).waitStatus();
            case 8 -> {
                file.readAtAllBegin(own.offset, buffer, own.count, data.type);
                yield file.readAtAllEnd(buffer);
            }
            default -> {
                file.readAllBegin(buffer, own.count, data.type);
                yield file.readAllEnd(buffer);
            }
        };
        long present = IntStream.range(0, own.count)
                .takeWhile(i -> own.indexOf(i) < model.length)
                .count();
        assertEquals(present, status.getCount(MPI.INT));
        data.expect("read", i -> i < present ? model[own.indexOf(i)] : Ints.POISON);
        assertEquals(4L * own.indexOf(0), file.getByteOffset(own.offset));
    }
}
