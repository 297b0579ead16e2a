package dev.verba.tests.architecture;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.tngtech.archunit.core.domain.JavaClass;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

class ConventionsTest {
    /** Open MPI's bindings have it, and programs written for them must link. */
    private static final String INHERITED_CLASH = "File";

    @Test
    void everyPackageIsNullMarked() {
        assertTrue(Library.CLASSES.containPackage("dev.verba.engine"));
        List<String> unmarked = Library.CLASSES.stream()
                .map(JavaClass::getPackage)
                .filter(found -> !found.isAnnotatedWith(NullMarked.class))
                .map(found -> found.getName())
                .distinct()
                .toList();
        assertEquals(List.of(), unmarked, "packages with no @NullMarked package-info.java");
    }

    @Test
    void noTypeInMpiClashesWithTheUsualStarImports() {
        List<String> names = Library.CLASSES.getPackage("mpi").getClasses().stream()
                .filter(JavaClass::isTopLevelClass)
                .map(JavaClass::getSimpleName)
                .filter(name -> !name.equals(INHERITED_CLASH))
                .toList();
        assertTrue(names.contains("Comm"));
        assertEquals(List.of(), names.stream().filter(ConventionsTest::isInJdk).toList());
    }

    @Test
    void noTwoClassesShareAName() {
        var packagesByName = Library.CLASSES.stream()
                .filter(type -> type.isTopLevelClass() && !type.getSimpleName().equals("package-info"))
                .collect(Collectors.groupingBy(
                        JavaClass::getSimpleName, Collectors.mapping(JavaClass::getPackageName, Collectors.toList())));
        assertEquals(List.of("mpi"), packagesByName.get("Comm"));
        assertEquals(
                List.of(),
                packagesByName.entrySet().stream()
                        .filter(entry -> entry.getValue().size() > 1)
                        .toList());
    }

    @Test
    void aClashWouldBeNoticed() {
        assertTrue(Stream.of("Record", "Vector", "File", "Buffer").allMatch(ConventionsTest::isInJdk));
        assertFalse(isInJdk("Comm"));
    }

    private static boolean isInJdk(String name) {
        return Stream.of("java.lang.", "java.util.", "java.io.", "java.nio.")
                .anyMatch(prefix -> Class.forName(Object.class.getModule(), prefix + name) != null);
    }
}
