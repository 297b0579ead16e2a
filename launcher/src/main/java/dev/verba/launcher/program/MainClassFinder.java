package dev.verba.launcher.program;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import com.sun.source.util.Trees;
import java.nio.file.Path;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.tools.JavaFileObject;
import org.jspecify.annotations.Nullable;

/** Watches a compilation for the class to run: the first one in the source file that has a main method. */
final class MainClassFinder implements TaskListener {
    private final JavacTask task;
    private final JavaFileObject source;
    private final Path file;
    private @Nullable String mainClass;
    private boolean searched;

    MainClassFinder(JavacTask task, JavaFileObject source, Path file) {
        this.task = task;
        this.source = source;
        this.file = file;
    }

    /** By the time analysis starts, every class of the file has its members. */
    @Override
    public void started(TaskEvent event) {
        if (!searched
                && event.getKind() == TaskEvent.Kind.ANALYZE
                && event.getSourceFile().toUri().equals(source.toUri())) {
            searched = true;
            mainClass = search(event.getCompilationUnit());
        }
    }

    String mainClass() {
        if (mainClass == null) {
            throw new ProgramException("No class in " + file + " has a main method.");
        }
        return mainClass;
    }

    private @Nullable String search(CompilationUnitTree unit) {
        Trees trees = Trees.instance(task);
        for (Tree declaration : unit.getTypeDecls()) {
            if (declaration instanceof ClassTree
                    && trees.getElement(trees.getPath(unit, declaration)) instanceof TypeElement type
                    && hasMain(type)) {
                return task.getElements().getBinaryName(type).toString();
            }
        }
        return null;
    }

    private boolean hasMain(TypeElement type) {
        for (ExecutableElement method :
                ElementFilter.methodsIn(task.getElements().getAllMembers(type))) {
            if (method.getSimpleName().contentEquals("main")
                    && !method.getModifiers().contains(Modifier.PRIVATE)
                    && (method.getModifiers().contains(Modifier.STATIC)
                            || !type.getModifiers().contains(Modifier.ABSTRACT))) {
                return true;
            }
        }
        return false;
    }
}
