package dev.verba.datatype;

import dev.verba.datatype.DatatypeException.Problem;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.PaddingLayout;
import java.lang.foreign.SequenceLayout;
import java.lang.foreign.StructLayout;
import java.lang.foreign.UnionLayout;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Turns memory layouts into types whose extent is the layout's size, and whose data leaves out its padding. */
public final class MemoryLayouts {
    private static final ClassValue<Primitive> PRIMITIVES = new ClassValue<>() {
        @Override
        protected Primitive computeValue(Class<?> primitive) {
            return Primitive.valueOf(primitive.getName().toUpperCase(Locale.ROOT));
        }
    };

    private MemoryLayouts() {}

    public static Type typeOf(MemoryLayout layout) {
        return switch (layout) {
            case ValueLayout value -> valueType(value);
            case SequenceLayout sequence -> Type.contiguous(sequence.elementCount(), typeOf(sequence.elementLayout()));
            case StructLayout struct -> structType(struct.memberLayouts(), struct.byteSize());
            case PaddingLayout padding -> structType(List.of(), padding.byteSize());
            case UnionLayout union ->
                throw new DatatypeException(
                        Problem.TYPE,
                        "The layout " + union + " is a union, whose bytes have no one type. Put the member in use in"
                                + " its place, with padding.");
        };
    }

    private static Type valueType(ValueLayout value) {
        if (value.byteSize() > 1 && !value.order().equals(ByteOrder.nativeOrder())) {
            throw new DatatypeException(
                    Problem.TYPE,
                    "The layout " + value + " is " + value.order() + ", but datatypes are in this machine's byte order."
                            + " Use withOrder(ByteOrder.nativeOrder()), or send the bytes as they are.");
        }
        return Type.of(value.carrier().isPrimitive() ? primitiveOf(value.carrier()) : Primitive.AINT);
    }

    public static Primitive primitiveOf(Class<?> primitive) {
        return PRIMITIVES.get(primitive);
    }

    private static Type structType(List<MemoryLayout> members, long extentBytes) {
        List<Type> types = new ArrayList<>();
        long[] lengths = new long[members.size()];
        long[] offsets = new long[members.size()];
        long offset = 0;
        for (MemoryLayout member : members) {
            if (!(member instanceof PaddingLayout)) {
                lengths[types.size()] = 1;
                offsets[types.size()] = offset;
                types.add(typeOf(member));
            }
            offset += member.byteSize();
        }
        Type data = Type.struct(Arrays.copyOf(lengths, types.size()), offsets, types.toArray(Type[]::new));
        return Type.resized(data, 0, extentBytes);
    }
}
