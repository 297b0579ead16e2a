package mpi;

import static mpi.DatatypeCalls.given;
import static mpi.LocalCalls.call;
import static mpi.LocalCalls.run;

import dev.verba.api.hook.MpiCall;
import dev.verba.datatype.ArrayTypes;
import dev.verba.datatype.FortranTypes;
import dev.verba.datatype.MemoryLayouts;
import dev.verba.datatype.Plan;
import dev.verba.datatype.Primitive;
import dev.verba.datatype.Tree;
import dev.verba.datatype.Type;
import dev.verba.engine.error.Mistake;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.ValueLayout;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import mpi.datatype.Contents;
import mpi.datatype.Envelope;
import org.jspecify.annotations.Nullable;

/**
 * The layout of one item in a buffer. A derived type must be {@linkplain #commit committed} before it is used in a
 * message. The {@code int} getters count base elements, rounding towards zero: those of the predefined type that it was
 * built on, or bytes for a struct or a pair. They give {@link MPI#UNDEFINED} for what an {@code int} cannot hold.
 */
public final class Datatype implements Freeable, Cloneable {
    private static final Map<Primitive, Datatype> NAMED = new EnumMap<>(Primitive.class);

    static {
        for (Primitive primitive : Primitive.values()) {
            NAMED.put(primitive, committed(Type.of(primitive), true));
        }
    }

    /** Stands in for the datatype of a span that is null. */
    static final Datatype OF_NO_SPAN = nullType();

    /** Stands in for the datatype of a span whose values are needed, but lie in a buffer in foreign byte order. */
    static final Datatype OF_AMBIGUOUS_SPAN = nullType();

    /** {@link MPI#BYTE} in all but its sign. Programs never see this handle. */
    static final Datatype JAVA_BYTE = committed(Type.of(Primitive.BYTE), true).ofJavaValues();

    private final boolean predefined;
    private final Primitive base;
    private final Attributes<Datatype> attributes = new Attributes<>(Datatype.class);
    private volatile String name = "";
    private @Nullable Type type;
    private @Nullable Plan plan;

    /** Whether reductions take its bytes as Java does, and not as {@link MPI#BYTE}. */
    private boolean signedBytes;

    /** What its messages carry beside their data, for {@link Status#note}. It is 0 but in the mpiJava API. */
    int note;

    private Datatype(@Nullable Type type, boolean predefined) {
        Primitive bottom = type == null ? null : type.base();
        this.type = type;
        this.base = bottom == null ? Primitive.BYTE : bottom.carrier();
        this.predefined = predefined;
    }

    static Datatype predefined(Primitive primitive) {
        return Objects.requireNonNull(NAMED.get(primitive));
    }

    static Datatype committed(Type type, boolean predefined) {
        Datatype handle = new Datatype(type, predefined);
        handle.plan = type.compile();
        return handle;
    }

    /** {@return this new handle, which from now on describes Java's own values} */
    Datatype ofJavaValues() {
        signedBytes = true;
        return this;
    }

    static boolean hasSignedBytes(@Nullable Datatype handle) {
        return handle != null && handle.signedBytes;
    }

    /** {@return the handle that programs know this one by} */
    static Datatype shown(Datatype handle) {
        return handle == JAVA_BYTE ? MPI.BYTE : handle;
    }

    static Datatype nullType() {
        return new Datatype(null, false);
    }

    private static Datatype derive(Supplier<Type> constructor) {
        return new Datatype(call(constructor), false);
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

    /** {@return the plan of so many items in a message} */
    static Plan planOf(@Nullable Datatype handle, long count) {
        Plan plan = handle == null ? null : handle.plan;
        return plan != null ? plan : planOf(ofItems(handle, count));
    }

    /** {@return the datatype of so many items} None need no datatype, and are then taken for bytes. */
    static @Nullable Datatype ofItems(@Nullable Datatype handle, long count) {
        return count == 0 && isAbsent(handle) ? MPI.BYTE : handle;
    }

    /** {@return whether the program has passed null, or the null datatype} */
    static boolean isAbsent(@Nullable Datatype handle) {
        return handle == null || (handle.type == null && handle != OF_NO_SPAN && handle != OF_AMBIGUOUS_SPAN);
    }

    static int noteOf(@Nullable Datatype handle) {
        return handle == null ? 0 : handle.note;
    }

    static Type typeOf(@Nullable Datatype handle) {
        Type type = Mistake.requireGiven(handle, MPI.ERR_TYPE, "type").type;
        if (handle == OF_NO_SPAN) {
            throw Spans.missing();
        }
        if (handle == OF_AMBIGUOUS_SPAN) {
            throw Spans.ambiguous();
        }
        if (type == null) {
            throw new Mistake(MPI.ERR_TYPE, "The datatype is null or has been freed. Free it after its last use.");
        }
        return type;
    }

    /** {@return whether both are one handle, or stand for one record class} */
    static boolean areSame(@Nullable Datatype one, @Nullable Datatype other) {
        return one == other || (one != null && other != null && one.type != null && one.type == other.type);
    }

    /** {@return the type, for a call on this handle} A handle that is null is reported here. */
    private Type checked() {
        return call(() -> typeOf(this));
    }

    /** {@return the one predefined type of all its data, if it has only one} An empty type counts as bytes. */
    @Nullable
    Primitive element() {
        Plan committed = planOf(this);
        Primitive element = committed.size() == 0 && committed.element() == null ? Primitive.BYTE : committed.element();
        return signedBytes && element == Primitive.BYTE ? Primitive.INT8_T : element;
    }

    /** {@return which of Java's eight primitive types it was built on, or BYTE for a struct or a pair} */
    Primitive baseElement() {
        return base;
    }

    /** {@return the bytes of a base element, which for a complex type is one part} */
    int baseBytes() {
        return base.valueBytes();
    }

    private int inBaseElements(long bytes) {
        return DatatypeCalls.narrow(bytes / baseBytes());
    }

    /**
     * {@return a committed type whose extent is the layout's size, and whose data leaves out its padding} It is what {@code
     * MPI_Type_create_struct} and {@code MPI_Type_create_resized} would make, but that reductions take bytes as signed. It needs no Init. A union, or a value in
     * foreign byte order, is {@link MPI#ERR_TYPE}.
     */
    public static Datatype of(MemoryLayout layout) throws MPIException {
        try {
            Type type = MemoryLayouts.typeOf(Mistake.requireGiven(layout, MPI.ERR_ARG, "layout"));
            return committed(layout instanceof ValueLayout ? Type.dup(type) : type, false)
                    .ofJavaValues();
        } catch (RuntimeException e) {
            throw LocalRank.raiseAtAnyTime(e);
        }
    }

    /**
     * {@return a committed type for a record of primitives, enums or such records} An enum is its ordinal, as an
     * {@code int}, and null is -1. The components lie in their order, each
     * aligned as {@code MPI_Type_create_struct} would find it in a C struct. It needs no Init. {@link RecordArray} holds
     * records in that form.
     */
    public static Datatype of(Class<? extends Record> recordClass) throws MPIException {
        try {
            return RecordArray.datatypeOf(RecordArray.formOf(recordClass));
        } catch (RuntimeException e) {
            throw LocalRank.raiseAtAnyTime(e);
        }
    }

    /** {@return a type of so many items in a row} */
    @MpiCall("MPI_Type_contiguous")
    public static Datatype createContiguous(int count, Datatype oldType) throws MPIException {
        return derive(() -> Type.contiguous(count, typeOf(oldType)));
    }

    /** The same with large counts. Returns the new type. */
    @MpiCall("MPI_Type_contiguous")
    public static Datatype createContiguous(long count, Datatype oldType) throws MPIException {
        return derive(() -> Type.contiguous(count, typeOf(oldType)));
    }

    /** {@return a type of equal blocks whose starts are {@code stride} items apart} */
    @MpiCall("MPI_Type_vector")
    public static Datatype createVector(int count, int blockLength, int stride, Datatype oldType) throws MPIException {
        return derive(() -> Type.vector(count, blockLength, stride, typeOf(oldType)));
    }

    /** The same with large counts. Returns the new type. */
    @MpiCall("MPI_Type_vector")
    public static Datatype createVector(long count, long blockLength, long stride, Datatype oldType)
            throws MPIException {
        return derive(() -> Type.vector(count, blockLength, stride, typeOf(oldType)));
    }

    /** {@return a type of equal blocks whose starts are {@code stride} bytes apart} */
    @MpiCall("MPI_Type_create_hvector")
    public static Datatype createHVector(int count, int blockLength, int stride, Datatype oldType) throws MPIException {
        return derive(() -> Type.hvector(count, blockLength, stride, typeOf(oldType)));
    }

    /** The same with large counts. Returns the new type. */
    @MpiCall("MPI_Type_create_hvector")
    public static Datatype createHVector(long count, long blockLength, long stride, Datatype oldType)
            throws MPIException {
        return derive(() -> Type.hvector(count, blockLength, stride, typeOf(oldType)));
    }

    /** {@return a type of one block for each length, at displacements in items} */
    @MpiCall("MPI_Type_indexed")
    public static Datatype createIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
            throws MPIException {
        return derive(() -> Type.indexed(
                given(blockLengths, "blockLengths"), given(displacements, "displacements"), typeOf(oldType)));
    }

    /** The same with large counts. Returns the new type. */
    @MpiCall("MPI_Type_indexed")
    public static Datatype createIndexed(long[] blockLengths, long[] displacements, Datatype oldType)
            throws MPIException {
        return derive(() -> Type.indexed(
                given(blockLengths, "blockLengths"), given(displacements, "displacements"), typeOf(oldType)));
    }

    /** {@return a type of one block for each length, at displacements in bytes} */
    @MpiCall("MPI_Type_create_hindexed")
    public static Datatype createHIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
            throws MPIException {
        return derive(() -> Type.hindexed(
                given(blockLengths, "blockLengths"), given(displacements, "displacements"), typeOf(oldType)));
    }

    /** The same with large counts. Returns the new type. */
    @MpiCall("MPI_Type_create_hindexed")
    public static Datatype createHIndexed(long[] blockLengths, long[] displacements, Datatype oldType)
            throws MPIException {
        return derive(() -> Type.hindexed(
                given(blockLengths, "blockLengths"), given(displacements, "displacements"), typeOf(oldType)));
    }

    /** {@return a type of equal blocks, at displacements in items} */
    @MpiCall("MPI_Type_create_indexed_block")
    public static Datatype createIndexedBlock(int blockLength, int[] displacements, Datatype oldType)
            throws MPIException {
        return derive(() -> Type.indexedBlock(blockLength, given(displacements, "displacements"), typeOf(oldType)));
    }

    /** The same with large counts. Returns the new type. */
    @MpiCall("MPI_Type_create_indexed_block")
    public static Datatype createIndexedBlock(long blockLength, long[] displacements, Datatype oldType)
            throws MPIException {
        return derive(() -> Type.indexedBlock(blockLength, given(displacements, "displacements"), typeOf(oldType)));
    }

    /** {@return a type of equal blocks, at displacements in bytes} */
    @MpiCall("MPI_Type_create_hindexed_block")
    public static Datatype createHIndexedBlock(int blockLength, int[] displacements, Datatype oldType)
            throws MPIException {
        return derive(() -> Type.hindexedBlock(blockLength, given(displacements, "displacements"), typeOf(oldType)));
    }

    /** The same with large counts. Returns the new type. */
    @MpiCall("MPI_Type_create_hindexed_block")
    public static Datatype createHIndexedBlock(long blockLength, long[] displacements, Datatype oldType)
            throws MPIException {
        return derive(() -> Type.hindexedBlock(blockLength, given(displacements, "displacements"), typeOf(oldType)));
    }

    /** {@return a type of blocks that each have their own type, at displacements in bytes} */
    @MpiCall("MPI_Type_create_struct")
    public static Datatype createStruct(int[] blockLengths, int[] displacements, Datatype[] types) throws MPIException {
        return derive(() -> DatatypeCalls.struct(
                given(blockLengths, "blockLengths"), given(displacements, "displacements"), types));
    }

    /** The same with large counts. Returns the new type. */
    @MpiCall("MPI_Type_create_struct")
    public static Datatype createStruct(long[] blockLengths, long[] displacements, Datatype[] types)
            throws MPIException {
        return derive(() -> DatatypeCalls.struct(
                given(blockLengths, "blockLengths"), given(displacements, "displacements"), types));
    }

    /** {@return a box within an array of items, with the whole array's extent} The order is one of MPI.ORDER_*. */
    @MpiCall("MPI_Type_create_subarray")
    public static Datatype createSubarray(int[] sizes, int[] subsizes, int[] starts, int order, Datatype oldType)
            throws MPIException {
        return derive(() -> ArrayTypes.subarray(
                given(sizes, "sizes"), given(subsizes, "subsizes"), given(starts, "starts"), order, typeOf(oldType)));
    }

    /** The same with large counts. Returns the new type. */
    @MpiCall("MPI_Type_create_subarray")
    public static Datatype createSubarray(long[] sizes, long[] subsizes, long[] starts, int order, Datatype oldType)
            throws MPIException {
        return derive(() -> ArrayTypes.subarray(
                given(sizes, "sizes"), given(subsizes, "subsizes"), given(starts, "starts"), order, typeOf(oldType)));
    }

    /**
     * {@return one rank's share of an array of items, with the whole array's extent} For each dimension there is the array's
     * size, one of MPI.DISTRIBUTE_*, the block size or {@link MPI#DISTRIBUTE_DFLT_DARG}, and the size of the grid of ranks.
     */
    @MpiCall("MPI_Type_create_darray")
    public static Datatype createDarray(
            int size, int rank, int[] gsizes, int[] distribs, int[] dargs, int[] psizes, int order, Datatype oldType)
            throws MPIException {
        return derive(() -> ArrayTypes.darray(
                size,
                rank,
                given(gsizes, "gsizes"),
                given(distribs, "distribs"),
                given(dargs, "dargs"),
                given(psizes, "psizes"),
                order,
                typeOf(oldType)));
    }

    /** The same with large counts. Returns the new type. */
    @MpiCall("MPI_Type_create_darray")
    public static Datatype createDarray(
            int size, int rank, long[] gsizes, int[] distribs, int[] dargs, int[] psizes, int order, Datatype oldType)
            throws MPIException {
        return derive(() -> ArrayTypes.darray(
                size,
                rank,
                given(gsizes, "gsizes"),
                given(distribs, "distribs"),
                given(dargs, "dargs"),
                given(psizes, "psizes"),
                order,
                typeOf(oldType)));
    }

    /** {@return the same data with another lower bound and extent, both in bytes} */
    @MpiCall("MPI_Type_create_resized")
    public static Datatype createResized(Datatype oldType, int lb, int extent) throws MPIException {
        return derive(() -> Type.resized(typeOf(oldType), lb, extent));
    }

    /** The same with large counts. Returns the new type. */
    @MpiCall("MPI_Type_create_resized")
    public static Datatype createResized(Datatype oldType, long lb, long extent) throws MPIException {
        return derive(() -> Type.resized(typeOf(oldType), lb, extent));
    }

    /** {@return the predefined type of a Fortran REAL with these decimal digits and exponents} One may be UNDEFINED. */
    @MpiCall("MPI_Type_create_f90_real")
    public static Datatype createF90Real(int precision, int range) throws MPIException {
        return call(() -> LocalRank.current().predefinedTypes.fortran(FortranTypes.real(precision, range)));
    }

    /** {@return the predefined type of a Fortran COMPLEX with these decimal digits and exponents} One may be UNDEFINED. */
    @MpiCall("MPI_Type_create_f90_complex")
    public static Datatype createF90Complex(int precision, int range) throws MPIException {
        return call(() -> LocalRank.current().predefinedTypes.fortran(FortranTypes.complex(precision, range)));
    }

    /** {@return the predefined type of a Fortran INTEGER with so many decimal digits} */
    @MpiCall("MPI_Type_create_f90_integer")
    public static Datatype createF90Integer(int range) throws MPIException {
        return call(() -> LocalRank.current().predefinedTypes.fortran(FortranTypes.integer(range)));
    }

    /** {@return the constant, such as {@link MPI#REAL8}, of one of MPI.TYPECLASS_* and a size in bytes} */
    @MpiCall("MPI_Type_match_size")
    public static Datatype matchSize(int typeclass, int size) throws MPIException {
        return call(() -> PredefinedTypes.matchSize(typeclass, size));
    }

    /** {@return the pair type of that value and index, such as {@link MPI#DOUBLE_INT}, or the null type if there is none} */
    @MpiCall("MPI_Type_get_value_index")
    public static Datatype getValueIndex(Datatype valueType, Datatype indexType) throws MPIException {
        return call(() -> PredefinedTypes.pairOf(typeOf(valueType), typeOf(indexType)));
    }

    /** {@return a new type with the same layout and attributes, committed if this one is} */
    @MpiCall("MPI_Type_dup")
    public Datatype dup() throws MPIException {
        Datatype copy = derive(() -> Type.dup(typeOf(this)));
        copy.plan = plan;
        copy.signedBytes = signedBytes;
        run(rank -> attributes.copyTo(rank, this, copy.attributes));
        return copy;
    }

    /** The same as {@link #dup}, which is {@code MPI_Type_dup}. */
    @Override
    public Datatype clone() {
        return dup();
    }

    /** Makes the type usable in messages. */
    @MpiCall("MPI_Type_commit")
    public void commit() throws MPIException {
        plan = checked().compile();
    }

    /** {@return the data in one item, gaps excluded, in base elements} */
    @MpiCall("MPI_Type_size")
    public int getSize() throws MPIException {
        return inBaseElements(checked().size());
    }

    /** {@return the data in one item, gaps excluded, in bytes} */
    @MpiCall("MPI_Type_size")
    public long getSizeBytes() throws MPIException {
        return checked().size();
    }

    /** {@return the lower bound, in base elements} */
    @MpiCall("MPI_Type_get_extent")
    public int getLb() throws MPIException {
        return inBaseElements(checked().lowerBound());
    }

    /** {@return the lower bound, in bytes} */
    @MpiCall("MPI_Type_get_extent")
    public long getLbBytes() throws MPIException {
        return checked().lowerBound();
    }

    /** {@return the distance from one item to the next, in base elements} */
    @MpiCall("MPI_Type_get_extent")
    public int getExtent() throws MPIException {
        return inBaseElements(checked().extent());
    }

    /** {@return the distance from one item to the next, in bytes} */
    @MpiCall("MPI_Type_get_extent")
    public long getExtentBytes() throws MPIException {
        return checked().extent();
    }

    /** {@return where the data starts, in base elements} */
    @MpiCall("MPI_Type_get_true_extent")
    public int getTrueLb() throws MPIException {
        return inBaseElements(checked().trueLowerBound());
    }

    /** {@return where the data starts, in bytes} */
    @MpiCall("MPI_Type_get_true_extent")
    public long getTrueLbBytes() throws MPIException {
        return checked().trueLowerBound();
    }

    /** {@return the distance from the start of the data to its end, in base elements} */
    @MpiCall("MPI_Type_get_true_extent")
    public int getTrueExtent() throws MPIException {
        return inBaseElements(checked().trueExtent());
    }

    /** {@return the distance from the start of the data to its end, in bytes} */
    @MpiCall("MPI_Type_get_true_extent")
    public long getTrueExtentBytes() throws MPIException {
        return checked().trueExtent();
    }

    /** {@return which constructor made it, and how many arguments that had} */
    @MpiCall("MPI_Type_get_envelope")
    public Envelope getEnvelope() throws MPIException {
        return Decoding.envelope(checked().tree());
    }

    /**
     * {@return its constructor's arguments exactly, empty blocks included} A predefined type in them is the very
     * constant. A derived one is a new, committed handle, which may be freed or just dropped.
     */
    @MpiCall("MPI_Type_get_contents")
    public Contents<Datatype> getContents() throws MPIException {
        return Decoding.contents(checked().tree());
    }

    /**
     * {@return the same as {@link #getContents}, less the blocks that add neither data nor bounds} It is empty if the
     * whole type adds neither. Not part of the standard.
     */
    public Optional<Contents<Datatype>> getSignificantContents() throws MPIException {
        Type whole = checked();
        return whole.isEmpty() ? Optional.empty() : Optional.of(Decoding.contents(whole.significantTree()));
    }

    /** Packs items in the representation "external32", at a position in bytes. Returns the position after them. */
    @MpiCall("MPI_Pack_external")
    public static int packExternal(
            String datarep, @Nullable Object inbuf, int incount, Datatype type, byte[] outbuf, int position)
            throws MPIException {
        return (int) packExternal(datarep, inbuf, (long) incount, type, outbuf, (long) position);
    }

    /** The same into a {@code byte[]}, a {@code ByteBuffer} or a segment. Returns the position after the items. */
    @MpiCall("MPI_Pack_external")
    public static long packExternal(
            String datarep, @Nullable Object inbuf, long incount, Datatype type, Object outbuf, long position)
            throws MPIException {
        return call(() -> Packing.external(datarep).pack(new Span(inbuf, 0, incount, type), outbuf, position));
    }

    /** Packs one span into the bytes of another, in "external32". Returns the position after the items, in bytes. */
    @MpiCall("MPI_Pack_external")
    public static long packExternal(String datarep, Span inbuf, Span outbuf, long position) throws MPIException {
        return call(() -> Packing.external(datarep).pack(inbuf, outbuf, position));
    }

    /** Unpacks items from the representation "external32", at a position in bytes. Returns the position after them. */
    @MpiCall("MPI_Unpack_external")
    public static int unpackExternal(
            String datarep, byte[] inbuf, int position, @Nullable Object outbuf, int outcount, Datatype type)
            throws MPIException {
        return (int) unpackExternal(datarep, inbuf, (long) position, outbuf, (long) outcount, type);
    }

    /** The same from a {@code byte[]}, a {@code ByteBuffer} or a segment. Returns the position after the items. */
    @MpiCall("MPI_Unpack_external")
    public static long unpackExternal(
            String datarep, Object inbuf, long position, @Nullable Object outbuf, long outcount, Datatype type)
            throws MPIException {
        return call(() -> Packing.external(datarep).unpack(inbuf, position, new Span(outbuf, 0, outcount, type)));
    }

    /** Fills a span from the bytes of another, in "external32". Returns the position after the items, in bytes. */
    @MpiCall("MPI_Unpack_external")
    public static long unpackExternal(String datarep, Span inbuf, long position, Span outbuf) throws MPIException {
        return call(() -> Packing.external(datarep).unpack(inbuf, position, outbuf));
    }

    /** {@return the bytes that so many items take in "external32", or UNDEFINED if an int cannot hold that} */
    @MpiCall("MPI_Pack_external_size")
    public static int packExternalSize(String datarep, int incount, Datatype type) throws MPIException {
        return DatatypeCalls.narrow(packExternalSize(datarep, (long) incount, type));
    }

    /** {@return the bytes that so many items take in "external32"} */
    @MpiCall("MPI_Pack_external_size")
    public static long packExternalSize(String datarep, long incount, Datatype type) throws MPIException {
        return call(() -> Packing.external(datarep).size(incount, type));
    }

    /** Names the type, on this rank only. */
    @MpiCall("MPI_Type_set_name")
    public void setName(String name) throws MPIException {
        Type named = checked();
        String given = call(() -> Mistake.requireGiven(name, MPI.ERR_ARG, "name"));
        if (predefined) {
            LocalRank.current().predefinedTypes.rename(named, given);
        } else {
            this.name = given;
        }
    }

    /** {@return the name} At first a derived type's is empty, and a constant's is that in C, such as MPI_INT32_T. */
    @MpiCall("MPI_Type_get_name")
    public String getName() throws MPIException {
        if (isNull()) {
            return "MPI_DATATYPE_NULL";
        }
        Type named = checked();
        return predefined ? LocalRank.current().predefinedTypes.name(named) : name;
    }

    /** {@return a key for attributes of datatypes, whose values a duplicate inherits} */
    @MpiCall("MPI_Type_create_keyval")
    public static int createKeyval() throws MPIException {
        return createKeyval(null, null);
    }

    /** {@return a key for attributes of datatypes} Either callback may be null. */
    @MpiCall("MPI_Type_create_keyval")
    public static int createKeyval(
            @Nullable AttributeCopier<Datatype> copier, @Nullable AttributeDeleter<Datatype> deleter)
            throws MPIException {
        return call(() -> LocalRank.current().keyvals.create(Datatype.class, copier, deleter));
    }

    /** Frees a key. Attributes that are set stay until they are deleted. */
    @MpiCall("MPI_Type_free_keyval")
    public static void freeKeyval(int keyval) throws MPIException {
        run(rank -> rank.keyvals.free(Datatype.class, keyval));
    }

    /** Stores a copy of a serialisable value under a key. */
    @MpiCall("MPI_Type_set_attr")
    public void setAttr(int keyval, @Nullable Object value) throws MPIException {
        checked();
        run(rank -> attributes.set(rank, this, keyval, value));
    }

    /** {@return a fresh copy of the value under a key, or null if there is none} */
    @MpiCall("MPI_Type_get_attr")
    public @Nullable Object getAttr(int keyval) throws MPIException {
        checked();
        return LocalCalls.<@Nullable Object>call(() -> attributes.get(LocalRank.current(), keyval));
    }

    /** Removes the value under a key, which must have one. */
    @MpiCall("MPI_Type_delete_attr")
    public void deleteAttr(int keyval) throws MPIException {
        checked();
        run(rank -> attributes.delete(rank, this, keyval));
    }

    /** {@return whether this is no datatype} */
    @Override
    public boolean isNull() {
        return type == null;
    }

    /** Frees a derived type. Types built on it, and operations that use it, are not affected. */
    @Override
    @MpiCall("MPI_Type_free")
    public void free() throws MPIException {
        call(() -> {
            if (predefined) {
                String constant = typeOf(this).tree() instanceof Tree.Predefined ? "MPI." + type : "A Fortran 90 type";
                throw new Mistake(MPI.ERR_TYPE, constant + " is predefined: do not free it.");
            }
            return this;
        });
        if (!isNull() && attributes.wereEverSet()) {
            run(rank -> attributes.clear(rank, this));
        }
        type = null;
        plan = null;
    }

    /** Calls {@code MPI_Type_free}, unless it is null or predefined. */
    @Override
    public void close() throws MPIException {
        if (!predefined) {
            Freeable.super.close();
        }
    }

    /** {@return the tree of constructors, a line each, with sizes and bounds in bytes} A huge one is cut short. */
    @Override
    public String toString() {
        return type == null ? "DATATYPE_NULL" : type.outline();
    }
}
