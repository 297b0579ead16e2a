package dev.verba.launcher.program;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Works out which form of program the user's words are, and compiles it if it is a source file.
 *
 * @param library the library's class path. It goes first, so that it wins over an {@code mpi.jar} in an old job script.
 * @param environment the ranks' environment
 * @param classes where to put compiled classes; made only if there are any
 * @param folder where the ranks will run
 */
public record ProgramResolver(String library, Map<String, String> environment, Path classes, Path folder) {
    /** For ranks that run in the launcher's own folder. */
    public ProgramResolver(String library, Map<String, String> environment, Path classes) {
        this(library, environment, classes, Path.of(""));
    }

    /** {@return the {@code java} that runs this process, which the commands in bin have checked to be new enough} */
    public static String ownJava() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }

    /**
     * Resolves the words from the program's name on.
     *
     * @param options those given before the program; it gains any that follow the word {@code java}
     */
    public Program resolve(JavaOptions options, List<String> programWords) {
        return resolve(options, programWords, false);
    }

    /**
     * Resolves what a rank asks to spawn. The first word must be a command, a jar or a source file, and the environment's
     * class path, which is that rank's, follows whatever the words give.
     */
    public Program resolveSpawned(JavaOptions options, List<String> programWords) {
        return resolve(options, programWords, true);
    }

    private Program resolve(JavaOptions options, List<String> programWords, boolean spawned) {
        Deque<String> words = new ArrayDeque<>(programWords);
        String java = ownJava();
        boolean saysJava = words.getFirst().equals("java") || words.getFirst().endsWith("/java");
        if (saysJava) {
            String named = words.removeFirst();
            java = named.equals("java") ? java : checkedJava(named);
            while (!words.isEmpty()
                    && (words.getFirst().startsWith("-") || words.getFirst().startsWith("@"))) {
                options.take(words);
            }
            if (words.isEmpty()) {
                throw new ProgramException("java needs a program: a main class, -jar FILE or a source file.");
            }
        }
        String name = words.removeFirst();
        String userPath =
                options.classPath() != null ? options.classPath() : environment.getOrDefault("CLASSPATH", ".");
        if (spawned) {
            userPath = inherit(userPath);
        }
        List<String> jvmOptions = new ArrayList<>(options.list());
        String mainClass = name;
        String chosen = Api.chosenLibrary(environment, library);
        if (options.saysModule()) {
            MainModule module = MainModule.resolve(name, jvmOptions, library, folder);
            mainClass = module.mainClass();
            jvmOptions = module.jvmOptions();
        } else if (options.saysJar() || name.endsWith(".jar")) {
            JarManifest manifest = JarManifest.read(existing(name));
            mainClass = manifest.mainClass();
            jvmOptions.addAll(manifest.jvmOptions());
            userPath = options.classPath() == null && !spawned ? name : join(name, userPath);
        } else if (name.endsWith(".java")) {
            mainClass = compile(existing(name), chosen, userPath, jvmOptions);
            userPath = join(classes.toString(), userPath);
        } else if (name.endsWith(".class") && Files.exists(folder.resolve(name))) {
            throw new ProgramException("Give the class's name, not its file " + name + ": mpiexec -cp FOLDER Main.");
        } else if (!saysJava && options.isEmpty() && isCommand(name)) {
            return new Executable(programWords, join(chosen != null ? chosen : library, userPath));
        } else if (spawned && !saysJava) {
            throw new ProgramException(
                    "There is no command \"" + name + "\" on the PATH. To run a class, spawn \"java\" with"
                            + " the class's name as the first argument.");
        }
        String classPath = join(chosen != null ? chosen : libraryOf(mainClass, userPath), userPath);
        return new JavaProgram(
                java, jvmOptions, JvmSettings.inherited(environment), classPath, mainClass, List.copyOf(words));
    }

    private String compile(Path source, @Nullable String chosen, String userPath, List<String> jvmOptions) {
        List<String> classPaths = new ArrayList<>(List.of(join(chosen != null ? chosen : library, userPath)));
        String other = Api.mpiJavaLibrary();
        if (chosen == null && other != null) {
            classPaths.add(join(other, userPath));
        }
        return SourceFile.compile(source, classPaths, jvmOptions, classes, folder);
    }

    private String libraryOf(String mainClass, String userPath) {
        String other = Api.mpiJavaLibrary();
        return other != null && ApiScan.findsMpiJava(mainClass, SourceFile.entries(SourceFile.from(folder, userPath)))
                ? other
                : library;
    }

    /** Leaves the library out, so that the path does not grow from one generation to the next. */
    private String inherit(String userPath) {
        Set<Path> entries = new LinkedHashSet<>();
        for (String entry :
                join(userPath, environment.getOrDefault("CLASSPATH", ".")).split(File.pathSeparator, -1)) {
            entries.add(folder.resolve(entry));
        }
        for (String entry : library.split(File.pathSeparator, -1)) {
            entries.remove(Path.of(entry));
        }
        return entries.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
    }

    /** A class in the working folder wins over a command of the same name. */
    private boolean isCommand(String name) {
        if (Files.exists(folder.resolve(name.replace('.', '/') + ".class"))) {
            return false;
        }
        boolean found = Executable.find(
                        name.contains("/")
                                ? folder.resolve(name).toAbsolutePath().toString()
                                : name,
                        environment.getOrDefault("PATH", ""))
                != null;
        if (!found && (name.isEmpty() || name.startsWith("/") || name.startsWith("."))) {
            throw new ProgramException("\"" + name + "\" is not an executable file.");
        }
        return found;
    }

    private static String checkedJava(String path) {
        if (Executable.find(path, "") == null) {
            throw new ProgramException(
                    path + " is not an executable file. The plain word java stands for " + ownJava());
        }
        return path;
    }

    private Path existing(String name) {
        Path file = folder.resolve(name);
        if (!Files.isRegularFile(file)) {
            throw new ProgramException("There is no file " + file.toAbsolutePath() + ".");
        }
        return file;
    }

    private static String join(String firstPath, String secondPath) {
        String[] entries = (firstPath + File.pathSeparator + secondPath).split(File.pathSeparator, -1);
        return String.join(File.pathSeparator, new LinkedHashSet<>(List.of(entries)));
    }
}
