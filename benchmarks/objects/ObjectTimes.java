package objects;

import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import mpi.Intracomm;
import mpi.MPI;
import mpi.pool.MpiExecutor;
import timing.Stopwatch;

/** Times objects that go to and fro between two ranks, and a pool's empty tasks. object_times.py is its twin. */
public final class ObjectTimes {
    private static final int TASKS = 2000;

    private record Sample(int id, double x, double y, String name) implements Serializable {}

    @SuppressWarnings("UnusedVariable") // Serialisation reads them.
    private static final class Bean implements Serializable {
        private static final long serialVersionUID = 1;
        int id = 7;
        double x = 0.5;
        double y = 1.5;
        String name = "sample 7";
    }

    private ObjectTimes() {}

    public static void main(String[] args) {
        MPI.run(args, world -> {
            if (args[0].equals("pool")) {
                MpiExecutor.run(world, ObjectTimes::timeTasks);
                return;
            }
            time(world, "record", sample(7));
            time(world, "plain-class", new Bean());
            time(
                    world,
                    "1000-records",
                    IntStream.range(0, 1000).mapToObj(ObjectTimes::sample).toList());
            time(world, "map-1000x8KiB", arrays(1000, 1 << 10));
            time(world, "map-8x256KiB", arrays(8, 1 << 15));
            time(world, "map-8x8MiB", arrays(8, 1 << 20));
        });
    }

    private static Sample sample(int id) {
        return new Sample(id, id + 0.5, id + 1.5, "sample " + id);
    }

    private static Map<String, double[]> arrays(int count, int length) {
        Map<String, double[]> all = new HashMap<>();
        IntStream.range(0, count)
                .forEach(
                        i -> all.put("field " + i, new Random(i).doubles(length).toArray()));
        return all;
    }

    private static void time(Intracomm world, String name, Object value) {
        Class<?> type = value.getClass();
        new Stopwatch(2, 0.05, 9).measure(name, 2, () -> {
            if (world.getRank() == 0) {
                world.sendObject(value, 1, 0);
                world.recvObject(type, 1, 0, Sample.class);
            } else {
                world.sendObject(world.recvObject(type, 0, 0, Sample.class), 0, 0);
            }
        });
    }

    private static void timeTasks(MpiExecutor pool) {
        List<Integer> items = IntStream.range(0, TASKS).boxed().toList();
        timeAlone(
                "submit",
                TASKS,
                () -> items.stream().map(x -> pool.submit(() -> x)).toList().forEach(CompletableFuture::join));
        timeAlone("map", TASKS, () -> pool.map(items, x -> x));
        timeAlone("one-at-a-time", 1, () -> pool.submit(() -> 0).join());
    }

    /** The stopwatch needs all ranks, and the workers are serving. */
    private static void timeAlone(String name, int tasksInStep, Runnable step) {
        double warmUp = new Stopwatch(2, 0, 0).warmUpSeconds();
        for (int batch = 0; batch <= 5; batch++) {
            long start = System.nanoTime();
            long steps = 0;
            for (; System.nanoTime() - start < 1e9 * (batch == 0 ? warmUp : 0.1); steps++) {
                step.run();
            }
            if (batch > 0) {
                System.out.println(
                        name + " " + (double) (System.nanoTime() - start) / 1e3 / (double) (steps * tasksInStep));
            }
        }
    }
}
