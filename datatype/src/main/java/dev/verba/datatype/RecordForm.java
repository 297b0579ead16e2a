package dev.verba.datatype;

import static java.lang.invoke.MethodType.methodType;

import dev.verba.datatype.DatatypeException.Problem;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle.AccessMode;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a record of primitives, enums or such records lies in bytes: its components in order, each aligned as in a C struct.
 * An enum is an {@code int}: its ordinal, or -1 for null. Immutable, and made once for each class.
 */
public final class RecordForm {
    private static final ClassValue<RecordForm> OF_CLASS = new ClassValue<>() {
        @Override
        protected RecordForm computeValue(Class<?> type) {
            return new RecordForm(type, shapeOf(type, List.of()));
        }
    };

    private static final List<ValueLayout> PRIMITIVES = List.of(
            ValueLayout.JAVA_BOOLEAN,
            ValueLayout.JAVA_BYTE,
            ValueLayout.JAVA_SHORT,
            ValueLayout.JAVA_CHAR,
            ValueLayout.JAVA_INT,
            ValueLayout.JAVA_LONG,
            ValueLayout.JAVA_FLOAT,
            ValueLayout.JAVA_DOUBLE);

    /** A type's layout, with handles {@code T read(segment, offset)} and {@code void write(segment, offset, T)}. */
    private record Shape(MemoryLayout layout, MethodHandle read, MethodHandle write) {}

    public final Class<?> recordClass;
    public final Type type;
    private final MethodHandle read;
    private final MethodHandle write;

    private RecordForm(Class<?> recordClass, Shape shape) {
        this.recordClass = recordClass;
        type = MemoryLayouts.typeOf(shape.layout());
        read = shape.read().asType(methodType(Object.class, MemorySegment.class, long.class));
        write = shape.write().asType(methodType(void.class, MemorySegment.class, long.class, Object.class));
    }

    public static RecordForm of(Class<?> recordClass) {
        return OF_CLASS.get(recordClass);
    }

    public Object get(MemorySegment records, long index) {
        try {
            return (Object) read.invokeExact(records, index * type.extent());
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new UndeclaredThrowableException(e);
        }
    }

    public void set(MemorySegment records, long index, Object value) {
        try {
            write.invokeExact(records, index * type.extent(), value);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new UndeclaredThrowableException(e);
        }
    }

    private static Shape shapeOf(Class<?> type, List<Class<?>> enclosing) {
        for (ValueLayout primitive : PRIMITIVES) {
            if (primitive.carrier() == type && !enclosing.isEmpty()) {
                var access = primitive.withByteAlignment(1).varHandle();
                return new Shape(
                        primitive, access.toMethodHandle(AccessMode.GET), access.toMethodHandle(AccessMode.SET));
            }
        }
        if (type.isEnum() && !enclosing.isEmpty()) {
            return enumShape(type, shapeOf(int.class, enclosing));
        }
        if (!type.isRecord() || enclosing.contains(type) || type.getRecordComponents().length == 0) {
            String subject =
                    enclosing.isEmpty() ? "The class is " : enclosing.getLast().getTypeName() + " holds a ";
            throw new DatatypeException(
                    Problem.TYPE,
                    subject + type.getTypeName() + ". A datatype needs a record of one or more primitives, enums or"
                            + " such records, which does not hold itself. Send any other with sendObject.");
        }
        try {
            return recordShape(
                    type, Stream.concat(enclosing.stream(), Stream.of(type)).toList());
        } catch (ReflectiveOperationException _) {
            throw new DatatypeException(
                    Problem.TYPE,
                    "The record " + type.getTypeName() + " is out of reach. Open its package to this library.");
        }
    }

    private static Shape enumShape(Class<?> type, Shape ordinal) {
        try {
            var lookup = MethodHandles.lookup();
            MethodHandle constant = lookup.findStatic(
                    RecordForm.class, "constantOf", methodType(Object.class, Class.class, Object[].class, int.class));
            MethodHandle number = lookup.findStatic(RecordForm.class, "ordinalOf", methodType(int.class, Enum.class));
            constant = MethodHandles.insertArguments(constant, 0, type, type.getEnumConstants());
            return new Shape(
                    ordinal.layout(),
                    MethodHandles.filterReturnValue(ordinal.read(), constant.asType(methodType(type, int.class))),
                    MethodHandles.filterArguments(ordinal.write(), 2, number.asType(methodType(int.class, type))));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    static @Nullable Object constantOf(Class<?> type, Object[] constants, int ordinal) {
        if (ordinal < -1 || ordinal >= constants.length) {
            throw new IllegalStateException("A record holds the ordinal " + ordinal + ", but " + type.getTypeName()
                    + " has " + constants.length
                    + " constants. Write and read it with the same enum, and reduce it with"
                    + " Op.ofRecords.");
        }
        return ordinal < 0 ? null : constants[ordinal];
    }

    @SuppressWarnings("EnumOrdinal")
    static int ordinalOf(@Nullable Enum<?> constant) {
        return constant == null ? -1 : constant.ordinal();
    }

    private static Shape recordShape(Class<?> type, List<Class<?>> path) throws ReflectiveOperationException {
        RecordComponent[] components = type.getRecordComponents();
        var constructor = type.getDeclaredConstructor(
                Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
        constructor.trySetAccessible();
        RecordForm.class.getModule().addReads(type.getModule());
        MethodHandle read = MethodHandles.lookup().unreflectConstructor(constructor);
        MethodHandle write = MethodHandles.empty(methodType(void.class, MemorySegment.class, long.class, type));
        read = MethodHandles.dropArguments(read, components.length, MemorySegment.class, long.class);
        List<MemoryLayout> members = new ArrayList<>();
        List<MethodHandle> readers = new ArrayList<>();
        long alignment = 1;
        for (RecordComponent component : components) {
            Shape part = shapeOf(component.getType(), path);
            alignment = Math.max(alignment, part.layout().byteAlignment());
            long offset = padTo(members, part.layout().byteAlignment());
            members.add(part.layout());
            readers.add(shifted(part.read(), offset));
            var accessor = component.getAccessor();
            accessor.trySetAccessible();
            MethodHandle value = MethodHandles.lookup().unreflect(accessor);
            write = MethodHandles.foldArguments(
                    write, MethodHandles.filterArguments(shifted(part.write(), offset), 2, value));
        }
        // Each reader turns the trailing (segment, offset) into the argument just before them.
        for (int i = components.length - 1; i >= 0; i--) {
            read = MethodHandles.foldArguments(read, i, readers.get(i));
        }
        padTo(members, alignment);
        return new Shape(MemoryLayout.structLayout(members.toArray(MemoryLayout[]::new)), read, write);
    }

    /** {@return the members' bytes, once they are padded to a multiple of the alignment} */
    private static long padTo(List<MemoryLayout> members, long alignment) {
        long bytes = members.stream().mapToLong(MemoryLayout::byteSize).sum();
        long padding = -bytes & (alignment - 1);
        if (padding > 0) {
            members.add(MemoryLayout.paddingLayout(padding));
        }
        return bytes + padding;
    }

    private static MethodHandle shifted(MethodHandle access, long bytes) throws ReflectiveOperationException {
        MethodHandle sum =
                MethodHandles.lookup().findStatic(Long.class, "sum", methodType(long.class, long.class, long.class));
        return MethodHandles.filterArguments(access, 1, MethodHandles.insertArguments(sum, 0, bytes));
    }
}
