package dev.verba.tests.check;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import mpi.ThreadRanks;

/** Runs all scenarios of the named classes at once, with ranks as threads, and prints a line on how each ended. */
public final class Stage {
    static final String FINISHED = "finished";

    private Stage() {}

    static List<Method> scenariosOf(Class<?> type) {
        return Arrays.stream(type.getDeclaredMethods())
                .filter(method -> method.isAnnotationPresent(Scenario.class))
                .sorted(Comparator.comparing(Method::getName))
                .toList();
    }

    public static void main(String[] classes) throws ClassNotFoundException, InterruptedException {
        List<Thread> jobs = new ArrayList<>();
        for (String name : classes) {
            for (Method scenario : scenariosOf(Class.forName(name))) {
                jobs.add(Thread.ofPlatform()
                        .start(() -> System.out.println(
                                scenario.getName() + "\t" + run(scenario).replace('\n', '\t'))));
            }
        }
        for (Thread job : jobs) {
            job.join();
        }
    }

    private static String run(Method scenario) {
        try {
            ThreadRanks.of(scenario.getAnnotation(Scenario.class).ranks()).run(world -> {
                try {
                    scenario.invoke(null, world, world.getRank());
                } catch (InvocationTargetException e) {
                    throw e.getCause();
                }
            });
            return FINISHED;
        } catch (RuntimeException | AssertionError e) {
            return e.toString();
        }
    }
}
