package dev.verba.tests.embedding;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;

/**
 * A long-lived host, which has the library only in a class loader that it throws away. It takes a class path, a number of jobs
 * and a file, and prints what is left of the jobs.
 */
public final class Landlord {
    private Landlord() {}

    public static void main(String[] args) throws Exception {
        int port;
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = socket.getLocalPort();
        }
        try (ExecutorService pool =
                Executors.newFixedThreadPool(2, Thread.ofPlatform().name("host").factory())) {
            // The JDK keeps a descriptor or two for good, once it has used a channel.
            SocketChannel.open().close();
            new SecureRandom().nextBytes(new byte[1]);
            List<String> before = holdings();
            WeakReference<?> loader = host(args, port, pool, before);
            // A shutdown hook or a handler that was left would keep the loader too.
            for (int tries = 0; !loader.refersTo(null) && tries < 50; tries++) {
                System.gc();
                Thread.sleep(100);
            }
            System.out.println("class loader " + (loader.refersTo(null) ? "gone" : "left"));
        }
    }

    private static WeakReference<?> host(String[] args, int port, ExecutorService pool, List<String> before)
            throws Exception {
        List<URL> jars = new ArrayList<>();
        for (String jar : args[0].split(":", -1)) {
            jars.add(Path.of(jar).toUri().toURL());
        }
        try (var loader = new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            @SuppressWarnings("unchecked")
            var tenant = (ObjIntConsumer<ExecutorService>) loader.loadClass("dev.verba.tests.embedding.Tenant")
                    .getConstructor(int.class, Path.class)
                    .newInstance(port, Path.of(args[2]));
            for (int job = 0; job < Integer.parseInt(args[1]); job++) {
                tenant.accept(pool, job);
            }
            // Before any collection, which could hide a leak.
            List<String> left = newSince(before);
            for (int tries = 0; !left.isEmpty() && tries < 100; tries++) {
                Thread.sleep(100);
                left = newSince(before);
            }
            System.out.println("left " + left + ", handler " + Thread.getDefaultUncaughtExceptionHandler());
            return new WeakReference<>(loader);
        }
    }

    private static List<String> newSince(List<String> before) throws IOException {
        List<String> now = holdings();
        before.forEach(now::remove);
        return now;
    }

    /** {@return the threads, the descriptors but those of jars, and the shared mappings} */
    private static List<String> holdings() throws IOException {
        List<String> all = new ArrayList<>();
        Thread.getAllStackTraces().keySet().forEach(thread -> all.add("thread " + thread.getName()));
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            descriptors.forEach(descriptor -> all.add("descriptor " + target(descriptor)));
        }
        for (String line : Files.readAllLines(Path.of("/proc/self/maps"))) {
            if (line.contains(" rw-s ")) {
                all.add("mapping " + line);
            }
        }
        all.removeIf(each -> each.equals("thread host") || each.matches("descriptor (.*\\.jar|/proc/.*|/sys/.*|)"));
        return all;
    }

    private static String target(Path descriptor) {
        try {
            return Files.readSymbolicLink(descriptor).toString();
        } catch (IOException _) {
            return ""; // It has been closed meanwhile.
        }
    }
}
