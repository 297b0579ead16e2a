import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassModel;
import java.lang.classfile.FieldModel;
import java.lang.classfile.MethodBuilder;
import java.lang.classfile.MethodModel;
import java.lang.classfile.attribute.InnerClassesAttribute;
import java.lang.classfile.attribute.NestMembersAttribute;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.AccessFlag;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Makes the two jars of MPJ_HOME. {@code mpj.jar} is the whole library, since people copy it alone into their projects. It
 * is a multi-release jar, in which a Java before 25 sees only stubs of the API.
 *
 * <p>Arguments: the module's folder, its jar, and the class path of the library.
 */
public final class MakeHome {
    private static final Pattern OWN_API = Pattern.compile(".*/verba-(mpi|tools|api)-[^/]*");
    private static final Pattern API_CLASS = Pattern.compile("(mpi|mpjbuf)/.*\\.class");
    private static final ClassDesc EXCEPTION = ClassDesc.of("mpi.MPIException");
    private static final String ALIAS = "_alias";

    private MakeHome() {}

    public static void main(String[] args) throws IOException {
        Path module = Path.of(args[0]);
        List<String> jars = new ArrayList<>(List.of(args[1]));
        for (String entry : args[2].split(File.pathSeparator, -1)) {
            if (entry.endsWith(".jar") && !OWN_API.matcher(entry).matches()) {
                jars.add(entry);
            }
        }
        Files.createDirectories(module.resolve("lib"));
        write(module, "mpj.jar", "Multi-Release", "true", library(jars));
        write(module, "starter.jar", "Main-Class", "Starter", starter(module));
    }

    private static Map<String, byte[]> library(List<String> jars) throws IOException {
        Map<String, byte[]> files = new LinkedHashMap<>();
        for (String path : jars) {
            try (ZipFile jar = new ZipFile(path)) {
                for (ZipEntry entry : jar.stream().toList()) {
                    String name = entry.getName();
                    byte[] bytes = jar.getInputStream(entry).readAllBytes();
                    if (API_CLASS.matcher(name).matches()) {
                        ClassModel model = ClassFile.of().parse(bytes);
                        files.put("META-INF/versions/25/" + name, withAliases(model));
                        if (!name.contains("$") && !name.contains("-")) {
                            files.put(name, stub(model));
                        }
                    } else if (!entry.isDirectory() && !name.equals(JarFile.MANIFEST_NAME)) {
                        files.putIfAbsent(name, bytes); // Each list of services has a copy under a name of its own.
                    }
                }
            }
        }
        return files;
    }

    /** Names the methods that differ from others only in their result. Class files can tell them apart, and javac skips them. */
    private static byte[] withAliases(ClassModel model) {
        return ClassFile.of().transformClass(model, (type, element) -> {
            if (element instanceof MethodModel method && name(method).endsWith(ALIAS)) {
                type.withMethod(
                        name(method).replace(ALIAS, ""),
                        method.methodTypeSymbol(),
                        method.flags().flagsMask() | ClassFile.ACC_SYNTHETIC,
                        alias -> alias.with(method.code().orElseThrow()));
            } else {
                type.with(element);
            }
        });
    }

    /** {@return the class's public members for Java 8, with methods that say which Java they need} */
    private static byte[] stub(ClassModel model) {
        boolean isException = model.thisClass().asSymbol().equals(EXCEPTION);
        return ClassFile.of(ClassFile.ConstantPoolSharingOption.NEW_POOL).transformClass(model, (type, element) -> {
            switch (element) {
                case ClassFileVersion _ -> type.withVersion(ClassFile.JAVA_8_VERSION, 0);
                case FieldModel field when !field.flags().has(AccessFlag.PUBLIC) -> {}
                case MethodModel method
                when !isException -> {
                    if (method.flags().has(AccessFlag.PUBLIC) && !name(method).endsWith(ALIAS)) {
                        int flags = method.flags().flagsMask();
                        type.withMethod(name(method), method.methodTypeSymbol(), flags, stub -> refuse(method, stub));
                    }
                }
                case InnerClassesAttribute _, NestMembersAttribute _ -> {}
                default -> type.with(element);
            }
        });
    }

    private static void refuse(MethodModel method, MethodBuilder stub) {
        method.findAttribute(Attributes.exceptions()).ifPresent(stub::with);
        if (method.code().isPresent()) {
            stub.withCode(code -> code.new_(EXCEPTION)
                    .dup()
                    .loadConstant("MPI needs Java 25 and a launcher. Run the program with $MPJ_HOME/bin/mpjrun.sh.")
                    .invokespecial(EXCEPTION, INIT_NAME, MethodTypeDesc.of(CD_void, CD_String))
                    .athrow());
        }
    }

    private static String name(MethodModel method) {
        return method.methodName().stringValue();
    }

    private static Map<String, byte[]> starter(Path module) throws IOException {
        Path classes = module.resolve("target/starter");
        String source = module.resolve("src/starter/Starter.java").toString();
        String[] options = {"--release", "8", "-Xlint:all,-options", "-Werror", "-d", classes.toString(), source};
        if (ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, options) != 0) {
            throw new IOException(source + " does not compile.");
        }
        return Map.of("Starter.class", Files.readAllBytes(classes.resolve("Starter.class")));
    }

    /** The jar appears whole, so a job that has the old one open goes on. */
    private static void write(Path module, String name, String key, String value, Map<String, byte[]> files)
            throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue(key, value);
        Path part = module.resolve("target").resolve(name);
        try (JarOutputStream jar =
                new JarOutputStream(new BufferedOutputStream(Files.newOutputStream(part)), manifest)) {
            jar.setLevel(Deflater.BEST_SPEED);
            for (Map.Entry<String, byte[]> file : files.entrySet()) {
                jar.putNextEntry(new ZipEntry(file.getKey()));
                jar.write(file.getValue());
            }
        }
        Files.move(part, module.resolve("lib").resolve(name), StandardCopyOption.REPLACE_EXISTING);
    }
}
