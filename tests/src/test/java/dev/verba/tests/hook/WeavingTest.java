package dev.verba.tests.hook;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.api.hook.MpiCall;
import dev.verba.tests.support.Checkout;
import java.io.File;
import java.io.IOException;
import java.lang.classfile.AnnotationValue;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.Instruction;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.DynamicConstantDesc;
import java.lang.reflect.AccessFlag;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Reads the class files of the jar that jobs really run. */
class WeavingTest {
    private static final String IS_WANTED = "dev/verba/api/hook/Hook.isWanted";

    @Test
    void everyMpiCallBeginsWithTheHookAndHasItOnce() throws IOException {
        List<String> operations = new ArrayList<>();
        try (FileSystem jar = FileSystems.newFileSystem(apiJar());
                Stream<Path> files = Files.walk(jar.getPath("/"))) {
            for (Path file : files.filter(f -> f.toString().endsWith(".class")).toList()) {
                for (MethodModel method : ClassFile.of().parse(file).methods()) {
                    operation(method).ifPresent(operation -> {
                        expectWoven(file, method, operation);
                        operations.add(operation);
                    });
                }
            }
        }
        assertTrue(operations.containsAll(List.of("MPI_Init", "MPI_Send", "MPI_Wait")), operations::toString);
    }

    private static void expectWoven(Path file, MethodModel method, String operation) {
        String self = method.methodName().stringValue() + method.methodType().stringValue();
        List<String> code = method.code().stream()
                .flatMap(body -> body.elementStream())
                .filter(Instruction.class::isInstance)
                .map(element -> show((Instruction) element))
                .toList();
        String where = file + " " + self;
        assertEquals(
                List.of(IS_WANTED, Opcode.IFEQ.name(), operation + " " + self),
                code.stream().limit(3).toList(),
                where);
        assertEquals(0, code.lastIndexOf(IS_WANTED), where);
        assertTrue(code.contains("mpi/ToolGate.intercept"), where);
    }

    private static String show(Instruction instruction) {
        return switch (instruction) {
            case InvokeInstruction call ->
                call.owner().asInternalName() + "." + call.name().stringValue();
            case ConstantInstruction load ->
                load.constantValue() instanceof DynamicConstantDesc<?> constant
                                && constant.bootstrapArgsList().size() == 1
                                && constant.bootstrapArgsList().getFirst() instanceof DirectMethodHandleDesc handle
                        ? constant.constantName() + " " + handle.methodName() + handle.lookupDescriptor()
                        : String.valueOf(load.constantValue());
            default -> instruction.opcode().name();
        };
    }

    private static Optional<String> operation(MethodModel method) {
        if (method.flags().has(AccessFlag.BRIDGE)) {
            return Optional.empty();
        }
        return method.findAttribute(Attributes.runtimeVisibleAnnotations()).stream()
                .flatMap(attribute -> attribute.annotations().stream())
                .filter(annotation -> annotation.className().equalsString(MpiCall.class.descriptorString()))
                .map(annotation -> annotation.elements().getFirst().value())
                .map(value -> ((AnnotationValue.OfString) value).stringValue())
                .findFirst();
    }

    private static Path apiJar() {
        return Stream.of(Checkout.library().split(File.pathSeparator))
                .map(Path::of)
                .filter(jar -> jar.getFileName().toString().startsWith("verba-mpi"))
                .findFirst()
                .orElseThrow();
    }
}
