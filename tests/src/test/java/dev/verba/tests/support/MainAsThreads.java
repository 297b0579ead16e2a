package dev.verba.tests.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.Arrays;
import mpi.ThreadRanks;
import org.junit.platform.commons.support.ReflectionSupport;

/** Runs a program with its ranks as threads, which takes a hundredth of the time that processes take. */
public final class MainAsThreads {
    private MainAsThreads() {}

    /** {@return what the ranks printed} */
    public static String run(int ranks, Class<?> program, String... arguments) {
        Method main = Arrays.stream(program.getDeclaredMethods())
                .filter(method -> method.getName().equals("main"))
                .findFirst()
                .orElseThrow();
        Object[] given = main.getParameterCount() == 0 ? new Object[0] : new Object[] {arguments};
        PrintStream console = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed, true, UTF_8));
        try {
            ThreadRanks.of(ranks).within(Duration.ofMinutes(2)).run(_ -> {
                Object receiver = Modifier.isStatic(main.getModifiers()) ? null : instanceOf(program);
                ReflectionSupport.invokeMethod(main, receiver, given);
            });
        } finally {
            System.setOut(console);
        }
        return printed.toString(UTF_8);
    }

    private static Object instanceOf(Class<?> program) throws ReflectiveOperationException {
        Constructor<?> constructor = program.getDeclaredConstructor();
        constructor.setAccessible(true);
        return constructor.newInstance();
    }
}
