package dev.verba.tests.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.DocTrees;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import dev.verba.api.hook.MpiCall;
import dev.verba.tests.architecture.Library;
import dev.verba.tests.support.Checkout;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every public member has Javadoc, and an operation's page names it. The lint build's doclint checks the rest. */
class JavadocTest {
    private static final List<Path> SOURCES = List.of(
            Checkout.path("api/src/main/java"),
            Checkout.path("api/target/generated-sources/operations"),
            Checkout.path("api/target/generated-sources/templates"));

    @Test
    void everyPublicMemberHasAComment() throws IOException {
        for (Path root : SOURCES) {
            try (Stream<Path> files = Files.walk(root.resolve("mpi"))) {
                assertEquals(
                        List.of(),
                        uncommented(files.filter(file -> file.toString().endsWith(".java"))
                                .toList()));
            }
        }
    }

    @Test
    void aMissingCommentWouldBeNoticed(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("A.java"), """
                /** A. */
                public interface A {
                    int B = 0;
                    default void c() {}
                    private void hidden() {}
                    @Override String toString();
                    enum D { E }
                    /** F. */
                    record F(int x) { protected F {} void hidden() {} }
                }
                """);
        assertEquals(List.of("A.B", "A.c", "A.D", "A.D.E", "A.F.<init>"), uncommented(List.of(file)));
    }

    private static List<String> uncommented(List<Path> sources) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, UTF_8)) {
            JavacTask task = (JavacTask) compiler.getTask(
                    null, files, null, List.of("-proc:none"), null, files.getJavaFileObjectsFromPaths(sources));
            List<String> found = new ArrayList<>();
            for (CompilationUnitTree unit : task.parse()) {
                for (Tree type : unit.getTypeDecls()) {
                    inspect(DocTrees.instance(task), new TreePath(new TreePath(unit), type), "", found);
                }
            }
            return found;
        }
    }

    /** A method that overrides another inherits its comment. */
    private static void inspect(DocTrees docs, TreePath path, String owner, List<String> found) {
        record Member(CharSequence name, ModifiersTree modifiers) {}
        Member member = switch (path.getLeaf()) {
            case ClassTree type -> new Member(type.getSimpleName(), type.getModifiers());
            case MethodTree method -> new Member(method.getName(), method.getModifiers());
            case VariableTree field -> new Member(field.getName(), field.getModifiers());
            default -> null;
        };
        if (member == null
                || !isVisible(
                        member.modifiers().getFlags(), path.getParentPath().getLeaf())) {
            return;
        }
        String comment = docs.getDocComment(path);
        if ((comment == null || comment.isBlank())
                && !member.modifiers().toString().contains("@Override")) {
            found.add(owner + member.name());
        }
        if (path.getLeaf() instanceof ClassTree type) {
            type.getMembers()
                    .forEach(inner -> inspect(docs, new TreePath(path, inner), owner + member.name() + ".", found));
        }
    }

    private static boolean isVisible(Set<Modifier> flags, Tree parent) {
        boolean isInInterface =
                parent.getKind() == Tree.Kind.INTERFACE || parent.getKind() == Tree.Kind.ANNOTATION_TYPE;
        return isInInterface
                ? !flags.contains(Modifier.PRIVATE)
                : flags.contains(Modifier.PUBLIC) || flags.contains(Modifier.PROTECTED);
    }

    @Test
    @Tag("slow")
    void thePagesNameEveryOperation(@TempDir Path pages) throws IOException {
        StringWriter log = new StringWriter();
        String[] arguments = {
            "-quiet",
            "-Xdoclint:none",
            "-noindex",
            "-notree",
            "-d",
            pages.toString(),
            "-classpath",
            System.getProperty("java.class.path"),
            "-sourcepath",
            SOURCES.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator)),
            "mpi"
        };
        int status = java.util.spi.ToolProvider.findFirst("javadoc")
                .orElseThrow()
                .run(new PrintWriter(log), new PrintWriter(log), arguments);
        assertEquals(0, status, log::toString);
        long named = 0;
        for (var type : Library.CLASSES.getPackage("mpi").getClasses()) {
            List<String> operations = Stream.of(type.reflect().getDeclaredMethods())
                    .filter(method ->
                            java.lang.reflect.Modifier.isPublic(method.getModifiers()) && !method.isSynthetic())
                    .filter(method -> method.isAnnotationPresent(MpiCall.class))
                    .map(method ->
                            "@MpiCall(\"" + method.getAnnotation(MpiCall.class).value() + "\")")
                    .toList();
            if (!operations.isEmpty()) {
                String text = Files.readString(pages.resolve("mpi/" + type.getSimpleName() + ".html"))
                        .replaceAll("<[^>]*>", "");
                operations.forEach(
                        operation -> assertTrue(text.contains(operation), operation + " of " + type.getName()));
                assertEquals(operations.size(), text.split("@MpiCall\\(", -1).length - 1, type.getName());
                named += operations.size();
            }
        }
        assertTrue(named > 0);
    }
}
