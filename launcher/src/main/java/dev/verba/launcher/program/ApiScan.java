package dev.verba.launcher.program;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.FieldRefEntry;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Finds out which API a compiled program uses. It reads the main class, then the classes that that names, and so on, until
 * one calls a method that only one API has: the names of mpiJava's begin with a capital.
 */
final class ApiScan {
    /** A program that makes no MPI call near its main class is not worth a slow start. */
    private static final int MAX_CLASSES = 500;

    /** A program may have classes of its own in the package, and its class path an old library. */
    private static final Pattern API_CLASS = Pattern.compile(
            "mpi/(MPI|Comm|(Intra|Inter|Cart|Graph)[cC]omm|Datatype|Group|Request|Prequest|Status|Op|Library)");

    private static final Set<String> SHARED_METHODS =
            Set.of("Init", "Finalize", "<init>", "clone", "free", "queryThread", "isMainThread", "toString", "equals");

    private ApiScan() {}

    static boolean findsMpiJava(String mainClass, List<Path> classPath) {
        try (URLClassLoader program = new URLClassLoader(urls(classPath), null)) {
            Queue<String> unread = new ArrayDeque<>(List.of(mainClass.replace('.', '/')));
            Set<String> seen = new HashSet<>(unread);
            for (int read = 0; read < MAX_CLASSES && !unread.isEmpty(); read++) {
                for (PoolEntry entry : constantsOf(unread.remove(), program)) {
                    if (entry instanceof MemberRefEntry call && isTelling(call)) {
                        String name = call.name().stringValue();
                        return name.equals("initThread")
                                || (Character.isUpperCase(name.charAt(0)) && !name.equals("InitThread"));
                    }
                    if (entry instanceof ClassEntry type
                            && isProgram(type.asInternalName())
                            && seen.add(type.asInternalName())) {
                        unread.add(type.asInternalName());
                    }
                }
            }
            // It may find its classes by reflection. Then the user's own class path is the best evidence.
            return program.findResource("mpi/Cartcomm.class") != null;
        } catch (IOException | IllegalArgumentException e) {
            return false; // The rank will say what is wrong with the class.
        }
    }

    private static boolean isTelling(MemberRefEntry call) {
        return !(call instanceof FieldRefEntry)
                && API_CLASS.matcher(call.owner().asInternalName()).matches()
                && !SHARED_METHODS.contains(call.name().stringValue());
    }

    private static boolean isProgram(String name) {
        return !name.startsWith("java/") && !API_CLASS.matcher(name).matches();
    }

    private static Iterable<PoolEntry> constantsOf(String name, URLClassLoader program) throws IOException {
        try (InputStream file = program.getResourceAsStream(name + ".class")) {
            return file == null
                    ? List.of()
                    : ClassFile.of().parse(file.readAllBytes()).constantPool();
        }
    }

    private static URL[] urls(List<Path> classPath) throws IOException {
        List<URL> urls = new ArrayList<>();
        for (Path entry : classPath) {
            urls.add(entry.toUri().toURL());
        }
        return urls.toArray(URL[]::new);
    }
}
