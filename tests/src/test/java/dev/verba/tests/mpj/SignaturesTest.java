package dev.verba.tests.mpj;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Every member of the three libraries resolves in {@code mpj.jar} as it would for a class file, by name and exact type. */
class SignaturesTest {
    private static final Pattern TYPE =
            Pattern.compile("public (abstract |final )?(class|interface) (\\S+)(?: extends (\\S+))? \\{");
    private static final Pattern MEMBER = Pattern.compile(
            " {2}public (static )?(final |abstract )?(?:(\\S+) )?([\\w.]+)(?:\\((.*)\\).*| = (\\d+))?;");

    private static URLClassLoader jar;

    @BeforeAll
    static void open() throws IOException {
        jar = new URLClassLoader(new URL[] {MpjHome.JAR.toUri().toURL()}, ClassLoader.getPlatformClassLoader());
    }

    @AfterAll
    static void close() throws IOException {
        jar.close();
    }

    @Test
    void everySignatureLinks() throws Exception {
        Class<?> owner = null;
        int members = 0;
        for (String line : Files.readAllLines(MpjHome.resource("signatures.txt"))) {
            Matcher type = TYPE.matcher(line);
            if (type.matches()) {
                owner = type(type.group(3));
                String modifier = type.group(2).equals("interface") ? "abstract " : type.group(1);
                assertEquals(
                        "public " + (modifier == null ? "" : modifier),
                        Modifier.toString(owner.getModifiers() & ~Modifier.INTERFACE) + " ",
                        line);
                assertTrue(type.group(4) == null || type(type.group(4)).isAssignableFrom(owner), line);
            } else if (line.startsWith("  ")) {
                link(owner, line);
                members++;
            }
        }
        assertTrue(members > 250, members + " members");
    }

    @Test
    void aMemberOfAnotherTypeDoesNotLink() {
        assertThrows(NoSuchMethodException.class, () -> link(type("Comm"), "  public long Rank();"));
        assertThrows(NoSuchFieldException.class, () -> link(type("MPI"), "  public static Intracomm COMM_SELF;"));
    }

    @Test
    void onlyTheResultsOfComparisonsAreCompiledIntoPrograms() throws IOException {
        for (String version : List.of("", "META-INF/versions/25/")) {
            Map<String, Object> constants = new TreeMap<>();
            for (var field : parse(version + "mpi/MPI.class").fields()) {
                if (Modifier.isPublic(field.flags().flagsMask())) {
                    field.findAttribute(Attributes.constantValue())
                            .ifPresent(value -> constants.put(
                                    field.fieldName().stringValue(),
                                    value.constant().constantValue()));
                }
            }
            assertEquals(Map.of("IDENT", 0, "SIMILAR", 1, "UNEQUAL", 2, "CONGRUENT", 3), constants);
        }
    }

    @Test
    void anOlderJavacSeesOnlyClassFilesThatItCanRead() throws IOException {
        try (ZipFile zip = new ZipFile(MpjHome.JAR.toFile())) {
            List<String> names = zip.stream()
                    .map(ZipEntry::getName)
                    .filter(name -> name.matches("(mpi|mpjbuf)/.*class"))
                    .toList();
            assertTrue(names.contains("mpi/Intracomm.class"), names::toString);
            for (String name : names) {
                assertEquals(ClassFile.JAVA_8_VERSION, parse(name).majorVersion(), name);
            }
        }
    }

    private static ClassModel parse(String entry) throws IOException {
        try (ZipFile zip = new ZipFile(MpjHome.JAR.toFile())) {
            return ClassFile.of().parse(zip.getInputStream(zip.getEntry(entry)).readAllBytes());
        }
    }

    private static void link(Class<?> owner, String line) throws ReflectiveOperationException {
        Matcher member = MEMBER.matcher(line);
        assertTrue(member.matches(), line);
        MethodHandles.Lookup lookup = MethodHandles.publicLookup();
        boolean isStatic = member.group(1) != null;
        Class<?> result = member.group(3) == null ? void.class : type(member.group(3));
        String name = member.group(4);
        if (member.group(5) == null) {
            var _ = isStatic ? lookup.findStaticGetter(owner, name, result) : lookup.findGetter(owner, name, result);
            if (member.group(2) == null) {
                var _ = isStatic
                        ? lookup.findStaticSetter(owner, name, result)
                        : lookup.findSetter(owner, name, result);
            }
            return;
        }
        List<Class<?>> parameters = new ArrayList<>();
        for (String parameter : member.group(5).split(", ", -1)) {
            if (!parameter.isEmpty()) {
                parameters.add(type(parameter.substring(0, parameter.indexOf(' '))));
            }
        }
        MethodType method = MethodType.methodType(result, parameters);
        if (member.group(3) == null) {
            var _ = lookup.findConstructor(owner, method);
        } else {
            var _ = isStatic ? lookup.findStatic(owner, name, method) : lookup.findVirtual(owner, name, method);
        }
    }

    private static Class<?> type(String name) throws ClassNotFoundException {
        if (name.endsWith("[]")) {
            return type(name.substring(0, name.length() - 2)).arrayType();
        }
        if (Class.forPrimitiveName(name) != null) {
            return Class.forPrimitiveName(name);
        }
        String prefix = name.matches("String|Object|Throwable|RuntimeException")
                ? "java.lang."
                : name.equals("ByteBuffer") ? "java.nio." : name.contains(".") ? "" : "mpi.";
        return jar.loadClass(prefix + name);
    }
}
