package mpi;

import dev.verba.api.hook.MpiCall;
import dev.verba.datatype.Plan;
import dev.verba.datatype.Primitive;
import dev.verba.datatype.Type;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The layout of one item in a buffer. A derived type must be {@linkplain #commit committed} before it is used in a
 * message. Its getters count base elements: those of the predefined type that it was built on, or bytes for a struct or
 * a pair.
 */
public final class Datatype implements Freeable {
    private final boolean predefined;
    private final Primitive base;
    private @Nullable Type type;
    private @Nullable Plan plan;

    private Datatype(@Nullable Type type, Primitive base, boolean predefined) {
        this.type = type;
        this.base = base;
        this.predefined = predefined;
    }

    static Datatype predefined(Primitive primitive) {
        Type type = Type.of(primitive);
        Datatype handle = new Datatype(type, primitive.isPair() ? Primitive.BYTE : primitive, true);
        handle.plan = type.compile();
        return handle;
    }

    static Datatype nullType() {
        return new Datatype(null, Primitive.BYTE, false);
    }

    /** {@return the plan of a type that may be used in a message} */
    static Plan planOf(@Nullable Datatype handle) {
        Plan plan = handle == null ? null : handle.plan;
        if (plan == null) {
            throw new Mistake(
                    MPI.ERR_TYPE, "The datatype, " + typeOf(handle) + ", is not committed. Call its commit() first.");
        }
        return plan;
    }

    static Type typeOf(@Nullable Datatype handle) {
        Type type = Mistake.requireGiven(handle, MPI.ERR_TYPE, "type").type;
        if (type == null) {
            throw new Mistake(MPI.ERR_TYPE, "The datatype is null or has been freed. Free it after its last use.");
        }
        return type;
    }

    /** {@return the one predefined type of all its data, if it has only one} An empty type counts as bytes. */
    @Nullable
    Primitive element() {
        Plan committed = planOf(this);
        return committed.size() == 0 && committed.element() == null ? Primitive.BYTE : committed.element();
    }

    /** {@return the predefined type that it was built on, or BYTE for a struct or a pair} */
    Primitive baseElement() {
        return base;
    }

    /** {@return the bytes of a base element, which for a complex type is one part} */
    int baseBytes() {
        return base.valueBytes();
    }

    /** {@return a type of so many items in a row} */
    @MpiCall("MPI_Type_contiguous")
    public static Datatype createContiguous(int count, Datatype oldType) throws MPIException {
        return derive(oldType, () -> Type.contiguous(count, typeOf(oldType)));
    }

    /** {@return a type of equal blocks whose starts are {@code stride} items apart} */
    @MpiCall("MPI_Type_vector")
    public static Datatype createVector(int count, int blockLength, int stride, Datatype oldType) throws MPIException {
        return derive(oldType, () -> Type.vector(count, blockLength, stride, typeOf(oldType)));
    }

    /** {@return a type of equal blocks whose starts are {@code stride} bytes apart} */
    @MpiCall("MPI_Type_create_hvector")
    public static Datatype createHVector(int count, int blockLength, int stride, Datatype oldType) throws MPIException {
        return derive(oldType, () -> Type.hvector(count, blockLength, stride, typeOf(oldType)));
    }

    /** {@return a type of one block for each length, at displacements in items} */
    @MpiCall("MPI_Type_indexed")
    public static Datatype createIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
            throws MPIException {
        return derive(oldType, () -> Type.indexed(lengths(blockLengths), places(displacements), typeOf(oldType)));
    }

    /** {@return a type of one block for each length, at displacements in bytes} */
    @MpiCall("MPI_Type_create_hindexed")
    public static Datatype createHIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
            throws MPIException {
        return derive(oldType, () -> Type.hindexed(lengths(blockLengths), places(displacements), typeOf(oldType)));
    }

    /** {@return a type of blocks that each have their own type, at displacements in bytes} */
    @MpiCall("MPI_Type_create_struct")
    public static Datatype createStruct(int[] blockLengths, int[] displacements, Datatype[] types) throws MPIException {
        return derive(MPI.BYTE, () -> {
            long[] lengths = lengths(blockLengths);
            Type[] members = Arrays.stream(Mistake.requireGiven(types, MPI.ERR_ARG, "types"))
                    .limit(lengths.length)
                    .map(Datatype::typeOf)
                    .toArray(Type[]::new);
            return Type.struct(lengths, places(displacements), members);
        });
    }

    /** {@return the same data with another lower bound and extent, both in bytes} */
    @MpiCall("MPI_Type_create_resized")
    public static Datatype createResized(Datatype oldType, int lb, int extent) throws MPIException {
        return derive(oldType, () -> Type.resized(typeOf(oldType), lb, extent));
    }

    private static Datatype derive(Datatype base, Supplier<Type> constructor) {
        LocalRank rank = LocalRank.current();
        try {
            return new Datatype(constructor.get(), base.base, false);
        } catch (RuntimeException e) {
            throw rank.raise(e);
        }
    }

    private static long[] lengths(int[] values) {
        return widen(Mistake.requireGiven(values, MPI.ERR_ARG, "blockLengths"));
    }

    private static long[] places(int[] values) {
        return widen(Mistake.requireGiven(values, MPI.ERR_ARG, "displacements"));
    }

    private static long[] widen(int[] values) {
        return Arrays.stream(values).asLongStream().toArray();
    }

    /** Makes the type usable in messages. */
    @MpiCall("MPI_Type_commit")
    public void commit() throws MPIException {
        LocalRank rank = LocalRank.current();
        try {
            plan = typeOf(this).compile();
        } catch (RuntimeException e) {
            throw rank.raise(e);
        }
    }

    /** {@return the data in one item, gaps excluded, in base elements} */
    @MpiCall("MPI_Type_size")
    public int getSize() throws MPIException {
        return inBaseElements(Type::size);
    }

    /** {@return the lower bound, in base elements} */
    @MpiCall("MPI_Type_get_extent")
    public int getLb() throws MPIException {
        return inBaseElements(Type::lowerBound);
    }

    /** {@return the distance from one item to the next, in base elements} */
    @MpiCall("MPI_Type_get_extent")
    public int getExtent() throws MPIException {
        return inBaseElements(Type::extent);
    }

    /** {@return where the data starts, in base elements} */
    @MpiCall("MPI_Type_get_true_extent")
    public int getTrueLb() throws MPIException {
        return inBaseElements(Type::trueLowerBound);
    }

    /** {@return the distance from the start of the data to its end, in base elements} */
    @MpiCall("MPI_Type_get_true_extent")
    public int getTrueExtent() throws MPIException {
        return inBaseElements(Type::trueExtent);
    }

    /** {@return the measure, rounded towards zero, or UNDEFINED if an int cannot hold it} */
    private int inBaseElements(ToLongFunction<Type> bytes) {
        LocalRank rank = LocalRank.current();
        try {
            long elements = bytes.applyAsLong(typeOf(this)) / baseBytes();
            return elements == (int) elements ? (int) elements : MPI.UNDEFINED;
        } catch (RuntimeException e) {
            throw rank.raise(e);
        }
    }

    /** {@return whether this is no datatype} */
    public boolean isNull() {
        return type == null;
    }

    /** Frees a derived type. Types built on it, and operations that use it, are not affected. */
    @Override
    @MpiCall("MPI_Type_free")
    public void free() throws MPIException {
        LocalRank rank = LocalRank.current();
        if (predefined) {
            throw rank.raise(new Mistake(MPI.ERR_TYPE, "MPI." + type + " is predefined: do not free it."));
        }
        type = null;
        plan = null;
    }
}
