package mpi.tool;

import org.jspecify.annotations.Nullable;

/** The predefined types in a datatype, in their order and without their layout. It outlives the datatype. */
public interface TypeSignature {
    /** {@return the bytes of data in one item} */
    long itemBytes();

    /**
     * {@return a hash of the types at the start of a row of items, or -1 if the bytes end inside an element} It is the
     * same on every rank. A pair, such as {@code DOUBLE_INT}, counts as its two parts.
     *
     * @param bytes how much of the row, which may end inside an item
     */
    long hash(long bytes);

    /**
     * {@return a few words, such as "4 INT" or "2 {INT, 3 DOUBLE}"}
     *
     * @param count the number of items
     */
    String describe(long count);

    /** {@return whether it is all {@code BYTE} or all {@code PACKED}} */
    boolean isUntyped();

    /** {@return the primitive type of the arrays that suit it} It is null for structs, pairs and untyped data. */
    @Nullable
    Class<?> elementType();
}
