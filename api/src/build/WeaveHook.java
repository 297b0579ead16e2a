import static java.lang.constant.ConstantDescs.CD_MethodHandle;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_boolean;

import java.io.IOException;
import java.lang.classfile.AnnotationValue;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.Label;
import java.lang.classfile.MethodModel;
import java.lang.classfile.MethodTransform;
import java.lang.classfile.TypeKind;
import java.lang.classfile.attribute.LocalVariableInfo;
import java.lang.classfile.attribute.MethodParameterInfo;
import java.lang.classfile.attribute.MethodParametersAttribute;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.DirectMethodHandleDesc.Kind;
import java.lang.constant.DynamicConstantDesc;
import java.lang.constant.MethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessFlag;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Begins every method that is marked {@code @MpiCall} with a question to the tool hook, so that none can forget it and
 * the sources need not repeat it. The public methods of a type that is {@code @MadeOfCalls} get a question of their own.
 * Takes the folder of compiled classes, and needs them on its class path.
 */
final class WeaveHook {
    private static final ClassDesc HOOK = ClassDesc.of("dev.verba.api.hook.Hook");
    private static final ClassDesc MPI_CALL = ClassDesc.of("dev.verba.api.hook.MpiCall");
    private static final ClassDesc MADE_OF_CALLS = ClassDesc.of("dev.verba.api.hook.MadeOfCalls");
    private static final ClassDesc HOOKED_METHOD = ClassDesc.of("dev.verba.api.hook.HookedMethod");
    private static final ClassDesc GATE = ClassDesc.of("mpi.ToolGate");
    private static final DirectMethodHandleDesc DESCRIBE =
            ConstantDescs.ofConstantBootstrap(HOOKED_METHOD, "of", HOOKED_METHOD, CD_MethodHandle);
    private static final MethodTypeDesc INTERCEPT =
            MethodTypeDesc.of(CD_Object, HOOKED_METHOD, CD_Object, CD_Object.arrayType());

    private WeaveHook() {}

    public static void main(String[] args) throws IOException {
        try (Stream<Path> files = Files.walk(Path.of(args[0]))) {
            for (Path file : files.filter(f -> f.toString().endsWith(".class")).toList()) {
                ClassModel type = ClassFile.of().parse(file);
                if (type.methods().stream().anyMatch(m -> operation(m).isPresent() || encloses(type, m))
                        && !isWoven(type)) {
                    Files.write(file, weave(type));
                }
            }
        }
    }

    private static boolean isWoven(ClassModel type) {
        for (PoolEntry entry : type.constantPool()) {
            if (entry instanceof ClassEntry named && named.asSymbol().equals(HOOKED_METHOD)) {
                return true;
            }
        }
        return false;
    }

    /** A bridge has its target's annotations, and only calls that. */
    private static Optional<String> operation(MethodModel method) {
        if (method.flags().has(AccessFlag.BRIDGE)) {
            return Optional.empty();
        }
        return method.findAttribute(Attributes.runtimeVisibleAnnotations()).stream()
                .flatMap(attribute -> attribute.annotations().stream())
                .filter(annotation -> annotation.classSymbol().equals(MPI_CALL))
                .map(annotation -> annotation.elements().getFirst().value())
                .map(value -> ((AnnotationValue.OfString) value).stringValue())
                .findFirst();
    }

    private static boolean encloses(ClassModel type, MethodModel method) {
        return method.flags().has(AccessFlag.PUBLIC)
                && !method.flags().has(AccessFlag.BRIDGE)
                && !method.methodName().equalsString(ConstantDescs.INIT_NAME)
                && method.code().isPresent()
                && type.findAttribute(Attributes.runtimeVisibleAnnotations()).stream()
                        .flatMap(attribute -> attribute.annotations().stream())
                        .anyMatch(annotation -> annotation.classSymbol().equals(MADE_OF_CALLS));
    }

    private static byte[] weave(ClassModel type) {
        return ClassFile.of().transformClass(type, (builder, element) -> {
            if (element instanceof MethodModel method && (operation(method).isPresent() || encloses(type, method))) {
                MethodTransform hook = MethodTransform.transformingCode(new CodeTransform() {
                    @Override
                    public void atStart(CodeBuilder code) {
                        askHook(code, type, method);
                    }

                    @Override
                    public void accept(CodeBuilder code, CodeElement original) {
                        code.with(original);
                    }
                });
                builder.transformMethod(method, hook.andThen(MethodTransform.endHandler(b -> b.with(names(method)))));
            } else {
                builder.with(element);
            }
        });
    }

    /** Tools are told the parameters' names, which the compiler keeps only as debug information. */
    private static MethodParametersAttribute names(MethodModel method) {
        List<MethodParameterInfo> names =
                method.code().flatMap(code -> code.findAttribute(Attributes.localVariableTable())).stream()
                        .flatMap(table -> table.localVariables().stream())
                        .filter(variable ->
                                variable.startPc() == 0 && !variable.name().equalsString("this"))
                        .sorted(Comparator.comparingInt(LocalVariableInfo::slot))
                        .map(variable -> MethodParameterInfo.of(Optional.of(variable.name()), 0))
                        .toList();
        if (names.size() != method.methodTypeSymbol().parameterCount()) {
            throw new IllegalStateException(method + " has no parameter names. Compile it with -g.");
        }
        return MethodParametersAttribute.of(names);
    }

    private static void askHook(CodeBuilder code, ClassModel type, MethodModel method) {
        boolean isStatic = method.flags().has(AccessFlag.STATIC);
        MethodTypeDesc signature = method.methodTypeSymbol();
        Kind kind = type.flags().has(AccessFlag.INTERFACE)
                ? (isStatic ? Kind.INTERFACE_STATIC : Kind.INTERFACE_VIRTUAL)
                : (isStatic ? Kind.STATIC : Kind.VIRTUAL);
        Label body = code.newLabel();
        Optional<String> operation = operation(method);
        code.invokestatic(HOOK, operation.isPresent() ? "isWanted" : "isEnclosing", MethodTypeDesc.of(CD_boolean))
                .ifeq(body);
        MethodHandleDesc self = MethodHandleDesc.ofMethod(
                kind, type.thisClass().asSymbol(), method.methodName().stringValue(), signature);
        code.ldc(DynamicConstantDesc.ofNamed(
                DESCRIBE, operation.orElse(method.methodName().stringValue()), HOOKED_METHOD, self));
        if (isStatic) {
            code.aconst_null();
        } else {
            code.aload(code.receiverSlot());
        }
        code.loadConstant(signature.parameterCount()).anewarray(CD_Object);
        for (int i = 0; i < signature.parameterCount(); i++) {
            ClassDesc parameter = signature.parameterType(i);
            code.dup().loadConstant(i).loadLocal(TypeKind.from(parameter), code.parameterSlot(i));
            if (parameter.isPrimitive()) {
                code.invokestatic(box(parameter), "valueOf", MethodTypeDesc.of(box(parameter), parameter));
            }
            code.aastore();
        }
        code.invokestatic(operation.isPresent() ? GATE : GATE.nested("Enclosure"), "intercept", INTERCEPT);
        returnAs(code, signature.returnType());
        code.labelBinding(body);
    }

    private static void returnAs(CodeBuilder code, ClassDesc result) {
        TypeKind kind = TypeKind.from(result);
        if (kind == TypeKind.VOID) {
            code.pop();
        } else if (result.isPrimitive()) {
            code.checkcast(box(result))
                    .invokevirtual(box(result), result.displayName() + "Value", MethodTypeDesc.of(result));
        } else {
            code.checkcast(result);
        }
        code.return_(kind);
    }

    private static ClassDesc box(ClassDesc primitive) {
        Class<?> wrapper = MethodType.methodType(Class.forPrimitiveName(primitive.displayName()))
                .wrap()
                .returnType();
        return ClassDesc.of(wrapper.getName());
    }
}
