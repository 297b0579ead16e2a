package dev.verba.launcher.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;

/** A program given as source. It is compiled once for all ranks, by the rules of {@code java Program.java}. */
final class SourceFile extends SimpleJavaFileObject {
    private static final Set<String> MODULE_PATHS = Set.of("--module-path", "--upgrade-module-path");
    private static final Set<String> SHARED_WITH_JAVAC = Set.of("--add-modules", "--add-exports", "--limit-modules");

    private final Path file;
    private final String text;
    private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();

    private SourceFile(Path file) throws IOException {
        super(file.toUri(), Kind.SOURCE);
        this.file = file;
        this.text = new String(Files.readAllBytes(file), UTF_8);
    }

    /**
     * Compiles the file, and the sources beside it that it uses, into a new folder. Returns the main class's name.
     *
     * @param classPaths one for each API that it may use. If it compiles with none, the shortest complaint is thrown.
     * @param folder where the ranks will run, and so where relative paths start
     */
    static String compile(Path file, List<String> classPaths, List<String> jvmOptions, Path classes, Path folder) {
        try {
            var ownerOnly = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));
            Files.createDirectories(classes.toAbsolutePath().resolveSibling(""), ownerOnly);
            Files.createDirectory(classes, ownerOnly);
            SourceFile source = new SourceFile(file);
            List<String> complaints = new ArrayList<>();
            for (String classPath : classPaths) {
                StringWriter messages = new StringWriter();
                String mainClass = source.compileInto(
                        classes, from(folder, classPath), javacOptions(jvmOptions, folder), messages);
                if (mainClass != null) {
                    return mainClass;
                }
                complaints.add(messages.toString().stripTrailing());
            }
            throw new ProgramException(file + " does not compile.\n"
                    + Collections.min(complaints, Comparator.comparingInt(String::length)));
        } catch (IOException | IllegalArgumentException e) {
            throw new ProgramException("Cannot compile " + file + " into " + classes + ": " + e, e);
        }
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        return text;
    }

    @Override
    public String getName() {
        return file.toString();
    }

    /** A public class need not be named after its file. */
    @Override
    public boolean isNameCompatible(String simpleName, Kind wanted) {
        return wanted == Kind.SOURCE && !simpleName.equals("module-info") && !simpleName.equals("package-info");
    }

    /** {@return the main class's name, or null if the file does not compile} */
    private @Nullable String compileInto(Path classes, String classPath, List<String> options, StringWriter messages)
            throws IOException {
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, UTF_8)) {
            files.setLocationFromPaths(StandardLocation.CLASS_PATH, entries(classPath));
            files.setLocationFromPaths(StandardLocation.SOURCE_PATH, sourceRoot(files));
            files.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, List.of(classes));
            JavacTask task = (JavacTask) compiler.getTask(messages, files, null, options, null, List.of(this));
            MainClassFinder finder = new MainClassFinder(task, this, file);
            task.addTaskListener(finder);
            return task.call() ? finder.mainClass() : null;
        }
    }

    /** {@return the folder above the file's package, or none if the file does not lie in folders named for it} */
    private List<Path> sourceRoot(StandardJavaFileManager files) throws IOException {
        DiagnosticCollector<JavaFileObject> leftForLater = new DiagnosticCollector<>();
        JavacTask task = (JavacTask) compiler.getTask(null, files, leftForLater, null, null, List.of(this));
        CompilationUnitTree unit = task.parse().iterator().next();
        Path root = file.toAbsolutePath().normalize().getParent();
        if (unit.getPackageName() != null) {
            for (String part :
                    List.of(unit.getPackageName().toString().split("\\.", -1)).reversed()) {
                root = root != null && root.endsWith(part) ? root.getParent() : null;
            }
        }
        // With a module's descriptor in sight javac would ignore the class path, and with it the library.
        return root == null || Files.exists(root.resolve("module-info.java")) ? List.of() : List.of(root);
    }

    /** Expands {@code FOLDER/*}, which the commands java and javac do but the compiler's API does not. */
    static List<Path> entries(String classPath) {
        List<Path> entries = new ArrayList<>();
        for (String entry : classPath.split(File.pathSeparator, -1)) {
            if (entry.equals("*") || entry.endsWith("/*")) {
                File[] jars = new File(entry.replace('*', '.')).listFiles((_, name) -> name.endsWith(".jar"));
                for (File jar : jars == null ? new File[0] : jars) {
                    entries.add(jar.toPath());
                }
            } else {
                entries.add(Path.of(entry));
            }
        }
        return entries;
    }

    static String from(Path folder, String path) {
        return Arrays.stream(path.split(File.pathSeparator, -1))
                .map(entry -> folder.resolve(entry).toString())
                .collect(Collectors.joining(File.pathSeparator));
    }

    private static List<String> javacOptions(List<String> jvmOptions, Path folder) {
        List<String> options = new ArrayList<>(List.of("-g", "-proc:none", "-Xprefer:source", "-nowarn"));
        for (String option : jvmOptions) {
            String name = JavaOptions.name(option);
            if (option.equals("--enable-preview")) {
                options.addAll(List.of(
                        option, "--source", Integer.toString(Runtime.version().feature())));
            } else if (MODULE_PATHS.contains(name)) {
                options.add(name + "=" + from(folder, option.substring(name.length() + 1)));
            } else if (SHARED_WITH_JAVAC.contains(name)) {
                options.add(option);
            }
        }
        return options;
    }
}
