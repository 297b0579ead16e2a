package dev.verba.mpj;

import dev.verba.datatype.Primitive;
import dev.verba.datatype.Type;
import java.util.Arrays;
import java.util.function.Supplier;

/** The layout of one item in an array. Every size, bound and displacement counts elements of that array, never bytes. */
public abstract class Datatype {
    final Base base;

    /** In bytes, as the library has it. */
    final Type layout;

    final mpi.Datatype core;
    final long size;
    final long extent;

    /** Where an item's data begins, and where it has ended. */
    final long first;

    final long end;

    /** Whether its elements are values and indexes in turn. */
    final boolean pairs;

    /** Whether a marker sets its lower bound, or its upper one. */
    final boolean hasLb;

    final boolean hasUb;

    private volatile String name;

    private Datatype(Base base, Type layout, boolean pairs, boolean hasLb, boolean hasUb, String name) {
        this.base = base;
        this.layout = layout;
        this.core = base.datatype(layout);
        this.size = layout.size() / base.bytes;
        this.extent = layout.extent() / base.bytes;
        this.first = layout.trueLowerBound() / base.bytes;
        this.end = first + layout.trueExtent() / base.bytes;
        this.pairs = pairs;
        this.hasLb = hasLb;
        this.hasUb = hasUb;
        this.name = name;
    }

    static Datatype of(Base base, Type layout, boolean pairs, boolean hasLb, boolean hasUb, String name) {
        return new Datatype(base, layout, pairs, hasLb, hasUb, name) {};
    }

    static Datatype single(Base base) {
        return of(base, Type.of(base.primitive), false, false, false, base.name());
    }

    static Datatype pair(Base base) {
        return of(base, Type.contiguous(2, Type.of(base.primitive)), true, false, false, base + "2");
    }

    static Datatype empty(String name, boolean isLb, boolean isUb) {
        Type nothing = Type.contiguous(0, Type.of(Primitive.BYTE));
        return of(Base.NONE, isLb || isUb ? Type.resized(nothing, 0, 0) : nothing, false, isLb, isUb, name);
    }

    /** {@return whether its items are their elements, side by side and in order} */
    final boolean isDense() {
        return first == 0 && layout.compile().isContiguous(2);
    }

    /** {@return the elements from one item to the next} */
    public int Extent() throws MPIException {
        return narrow(extent);
    }

    /** {@return the elements in one item, gaps excluded} */
    public int Size() throws MPIException {
        return narrow(size);
    }

    /** {@return the lower bound} */
    public int Lb() throws MPIException {
        return narrow(layout.lowerBound() / base.bytes);
    }

    /** {@return the upper bound} */
    public int Ub() throws MPIException {
        return narrow(Lb() + extent);
    }

    private static int narrow(long elements) {
        return elements == (int) elements ? (int) elements : Numbers.UNDEFINED;
    }

    /** Does nothing: every datatype is ready for use. */
    public void Commit() throws MPIException {}

    /** Does nothing: the garbage collector does the work. */
    public void free() {}

    public String Get_name() {
        return name;
    }

    public void Set_name(String name) {
        this.name = Errors.given(name, "name");
    }

    /** {@return so many items, side by side} */
    public static Datatype Contiguous(int count, Datatype old) throws MPIException {
        return derive(old, () -> Type.contiguous(count, old.layout));
    }

    /** {@return blocks at a stride that counts extents of the old type} */
    public static Datatype Vector(int count, int blockLength, int stride, Datatype old) throws MPIException {
        return derive(old, () -> Type.vector(count, blockLength, stride, old.layout));
    }

    /** {@return blocks at a stride that counts elements} */
    public static Datatype Hvector(int count, int blockLength, int stride, Datatype old) throws MPIException {
        return derive(old, () -> Type.hvector(count, blockLength, (long) stride * old.base.bytes, old.layout));
    }

    /** {@return blocks at displacements that count extents of the old type} */
    public static Datatype Indexed(int[] blockLengths, int[] displs, Datatype old) throws MPIException {
        return derive(old, () -> Type.indexed(times(1, blockLengths), times(1, displs), old.layout));
    }

    /** {@return blocks at displacements that count elements} */
    public static Datatype Hindexed(int[] blockLengths, int[] displs, Datatype old) throws MPIException {
        return derive(old, () -> Type.hindexed(times(1, blockLengths), times(old.base.bytes, displs), old.layout));
    }

    /** {@return blocks of several types at displacements that count elements} All but LB and UB have one base type. */
    public static Datatype Struct(int[] blockLengths, int[] displs, Datatype[] types) throws MPIException {
        try {
            return Structs.of(times(1, blockLengths), times(1, displs), Errors.given(types, "array of types"));
        } catch (RuntimeException e) {
            throw Errors.of(e);
        }
    }

    private static Datatype derive(Datatype old, Supplier<Type> layout) {
        Errors.given(old, "old datatype");
        try {
            Type made = layout.get();
            return of(old.base, made, old.pairs, old.hasLb && !made.isEmpty(), old.hasUb && !made.isEmpty(), "");
        } catch (RuntimeException e) {
            throw Errors.of(e);
        }
    }

    private static long[] times(long factor, int[] values) {
        return Arrays.stream(Errors.given(values, "array of lengths or displacements"))
                .mapToLong(value -> value * factor)
                .toArray();
    }

    @Override
    public String toString() {
        return name.isEmpty() ? "a datatype of " + size + " " + base + " with the extent " + extent : name;
    }
}
