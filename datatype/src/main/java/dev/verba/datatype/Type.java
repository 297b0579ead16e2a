package dev.verba.datatype;

import dev.verba.datatype.DatatypeException.Problem;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A datatype: the tree that made it and its bounds, in bytes. Immutable and thread-safe. A constructor takes time in
 * proportion to its own arguments, whatever lies below them, and throws {@link DatatypeException} on bad ones.
 *
 * <p>The number of blocks is the length of {@code blockLengths}; the other arrays may be longer.
 */
public final class Type {
    /** How deeply constructors may nest. Walking a type takes stack in proportion. */
    public static final int MAX_DEPTH = 1000;

    private static final Type[] PREDEFINED = predefined();

    private final Tree tree;
    private final int depth;
    private final @Nullable Primitive base;
    final StructMembers members;
    final Summary summary;
    /** Made on demand. A race makes it twice, which is harmless as plans are immutable. */
    private @Nullable Plan plan;

    private @Nullable ElementSignature signature;
    private @Nullable SignatureHash itemHash;

    private Type(Tree tree, StructMembers members, Summary summary, int depth) {
        this.tree = tree;
        this.members = members;
        this.summary = summary;
        this.depth = depth;
        if (tree instanceof Tree.Predefined(Primitive primitive)) {
            base = primitive;
        } else if (tree instanceof Tree.Darray darray) {
            base = darray.type().base;
        } else {
            base = tree instanceof Tree.Struct ? null : members.types[0].base;
        }
    }

    private static Type[] predefined() {
        Primitive[] primitives = Primitive.values();
        Type[] types = new Type[primitives.length];
        StructMembers none = StructMembers.listed(new long[0], new long[0], 1);
        for (int i = 0; i < types.length; i++) {
            types[i] = new Type(new Tree.Predefined(primitives[i]), none, Summary.of(primitives[i]), 0);
        }
        return types;
    }

    public static Type of(Primitive primitive) {
        return PREDEFINED[primitive.ordinal()];
    }

    public static Type contiguous(long count, Type type) {
        requireCount("count", count);
        return derive(new Tree.Contiguous(count, type), StructMembers.strided(1, count, 0, type));
    }

    /** The stride counts extents of {@code type}. */
    public static Type vector(long count, long blockLength, long stride, Type type) {
        long strideBytes;
        try {
            strideBytes = count > 1 && blockLength > 0 ? Math.multiplyExact(stride, type.extent()) : 0;
        } catch (ArithmeticException e) {
            throw tooLarge("a stride of " + stride + " x " + type.extent() + " bytes");
        }
        return strided(new Tree.Vector(count, blockLength, stride, type), count, blockLength, strideBytes, type);
    }

    public static Type hvector(long count, long blockLength, long strideBytes, Type type) {
        return strided(new Tree.HVector(count, blockLength, strideBytes, type), count, blockLength, strideBytes, type);
    }

    private static Type strided(Tree tree, long count, long blockLength, long strideBytes, Type type) {
        requireCount("count", count);
        requireCount("block length", blockLength);
        return derive(tree, StructMembers.strided(count, blockLength, strideBytes, type));
    }

    /** The displacements count extents of {@code type}. */
    public static Type indexed(long[] blockLengths, long[] displacements, Type type) {
        long[] lengths = copyOfLengths(blockLengths);
        long[] places = copyOfDisplacements(displacements, lengths.length);
        return derive(
                new Tree.Indexed(lengths, places, type), StructMembers.listed(lengths, places, type.extent(), type));
    }

    public static Type hindexed(long[] blockLengths, long[] displacementBytes, Type type) {
        long[] lengths = copyOfLengths(blockLengths);
        long[] places = copyOfDisplacements(displacementBytes, lengths.length);
        return derive(new Tree.HIndexed(lengths, places, type), StructMembers.listed(lengths, places, 1, type));
    }

    /** The displacements count extents of {@code type}. */
    public static Type indexedBlock(long blockLength, long[] displacements, Type type) {
        requireCount("block length", blockLength);
        long[] places = displacements.clone();
        return derive(
                new Tree.IndexedBlock(blockLength, places, type),
                StructMembers.listed(new long[] {blockLength}, places, type.extent(), type));
    }

    public static Type hindexedBlock(long blockLength, long[] displacementBytes, Type type) {
        requireCount("block length", blockLength);
        long[] places = displacementBytes.clone();
        return derive(
                new Tree.HIndexedBlock(blockLength, places, type),
                StructMembers.listed(new long[] {blockLength}, places, 1, type));
    }

    /** The extent is padded to the widest member's alignment, unless a resized member sets the bounds. */
    public static Type struct(long[] blockLengths, long[] displacementBytes, Type[] types) {
        long[] lengths = copyOfLengths(blockLengths);
        long[] places = copyOfDisplacements(displacementBytes, lengths.length);
        requireOnePerBlock("types", types.length, lengths.length);
        Type[] members = Arrays.copyOf(types, lengths.length);
        int missing = Arrays.asList(members).indexOf(null);
        if (missing >= 0) {
            throw new DatatypeException(
                    Problem.TYPE, "The type of block " + missing + " is null. Give each block a type.");
        }
        return derive(new Tree.Struct(lengths, places, members), StructMembers.listed(lengths, places, 1, members));
    }

    /** Moves the bounds, not the data. Types built on the result take their bounds from these. */
    public static Type resized(Type type, long lowerBoundBytes, long extentBytes) {
        return derive(new Tree.Resized(type, lowerBoundBytes, extentBytes), StructMembers.single(type));
    }

    public static Type dup(Type type) {
        return alias(new Tree.Dup(type), type);
    }

    /** {@return a type with the type map and bounds of another, but its own tree} */
    static Type alias(Tree tree, Type type) {
        return derive(tree, StructMembers.single(type));
    }

    /** {@return plain bytes that stand in for a predefined type, and like it take no level of nesting} */
    static Type opaque(long bytes) {
        Type run = contiguous(bytes, of(Primitive.BYTE));
        return new Type(run.tree, run.members, run.summary, 0);
    }

    private static Type derive(Tree tree, StructMembers members) {
        int depth = 1;
        for (Type member : members.types) {
            depth = Math.max(depth, member.depth + 1);
        }
        if (depth > MAX_DEPTH) {
            throw new DatatypeException(
                    Problem.TYPE,
                    "The type would be nested " + depth + " deep; the limit is " + MAX_DEPTH
                            + ". Put the members side by side in one struct or indexed type.");
        }
        try {
            Summary summary = Summary.of(members);
            if (tree instanceof Tree.Resized resized) {
                summary = summary.resizedTo(resized.lowerBoundBytes(), resized.extentBytes());
            } else if (tree instanceof Tree.Struct) {
                summary = summary.padded();
            }
            return new Type(tree, members, summary, depth);
        } catch (ArithmeticException e) {
            throw tooLarge(members.blocks() == 1 ? tree.toString() : "a type of " + members.blocks() + " blocks");
        }
    }

    static DatatypeException tooLarge(String what) {
        return new DatatypeException(
                Problem.ARGUMENT,
                "The size or bounds of " + what + " overflow 64 bits."
                        + " Check the counts, and whether strides and displacements are in bytes or in elements.");
    }

    private static void requireCount(String name, long count) {
        if (count < 0) {
            throw Refusals.negative(name, count);
        }
    }

    private static long[] copyOfLengths(long[] blockLengths) {
        long[] lengths = blockLengths.clone();
        for (int i = 0; i < lengths.length; i++) {
            if (lengths[i] < 0) {
                throw Refusals.negative("length of block " + i, lengths[i]);
            }
        }
        return lengths;
    }

    private static long[] copyOfDisplacements(long[] displacements, int blocks) {
        requireOnePerBlock("displacements", displacements.length, blocks);
        return Arrays.copyOf(displacements, blocks);
    }

    private static void requireOnePerBlock(String name, int given, int blocks) {
        if (given < blocks) {
            throw new DatatypeException(
                    Problem.ARGUMENT,
                    "There are " + blocks + " block lengths but only " + given + " " + name
                            + ". Give one for each block.");
        }
    }

    /** {@return the bytes of data, gaps excluded} */
    public long size() {
        return summary.size();
    }

    public long lowerBound() {
        return summary.bounds().low();
    }

    /** {@return the bytes from one item to the next, which may be 0 or negative} */
    public long extent() {
        return summary.bounds().extent();
    }

    /** {@return the offset of the lowest byte of data} */
    public long trueLowerBound() {
        return summary.trueBounds().low();
    }

    /** {@return the bytes from the lowest byte of data to past the highest} */
    public long trueExtent() {
        return summary.trueBounds().extent();
    }

    /** {@return whether some value has several bytes, whose order then matters} */
    public boolean hasWideValues() {
        return summary.alignment() > 1;
    }

    /** {@return the constructor and its arguments, with fresh copies of the arrays} */
    public Tree tree() {
        return tree instanceof Tree.Predefined ? tree : recipe().copy().tree();
    }

    /** {@return the same as {@link #tree}, less the blocks that add neither data nor bounds} */
    public Tree significantTree() {
        int[] kept = IntStream.range(0, members.blocks())
                .filter(members::isSignificant)
                .toArray();
        return tree instanceof Tree.Predefined
                ? tree
                : recipe().withBlocks(kept).tree();
    }

    /** {@return whether it has neither data nor bounds of its own, and so changes no type that it is put in} */
    public boolean isEmpty() {
        return size() == 0 && !summary.resized();
    }

    /** {@return the predefined type that the constructors began with, or null if one of them was a struct} */
    public @Nullable Primitive base() {
        return base;
    }

    /** {@return the tree if it has no type in it, as that of a named or a Fortran 90 type; else null} It copies nothing. */
    public @Nullable Tree predefinedTree() {
        return switch (tree) {
            case Tree.Predefined _, Tree.F90Real _, Tree.F90Complex _, Tree.F90Integer _ -> tree;
            default -> null;
        };
    }

    boolean isPredefined() {
        return tree instanceof Tree.Predefined;
    }

    /** {@return a derived type's constructor and arguments} The arrays are the tree's own. */
    Recipe recipe() {
        return Recipe.of(tree);
    }

    /** {@return the order of its values, in the form that converts them} Made once, like the plan. */
    ElementSignature signature() {
        ElementSignature made = signature;
        if (made == null) {
            made = tree instanceof Tree.Predefined(Primitive primitive)
                    ? ElementSignature.of(primitive)
                    : ElementSignature.of(members);
            signature = made;
        }
        return made;
    }

    SignatureHash itemHash() {
        SignatureHash made = itemHash;
        if (made == null) {
            made = SignatureHash.ofItem(this);
            itemHash = made;
        }
        return made;
    }

    /**
     * {@return a hash of the predefined types in so many packed bytes of this type, or -1 if they end inside one} Layout
     * and nesting leave no trace in it, and it is the same in every process.
     */
    public long signatureHash(long bytes) {
        SignatureHash hash = SignatureHash.ofPrefix(this, bytes);
        return hash == null ? -1 : hash.value();
    }

    /** {@return the predefined types in so many items, in a few words} */
    public String signatureText(long count) {
        return SignatureText.of(this, count);
    }

    /** {@return the form that a {@link Cursor} runs} It is made once, and shared with the types built on this one. */
    public Plan compile() {
        Plan compiled = plan;
        if (compiled == null) {
            compiled = tree instanceof Tree.Predefined(Primitive primitive)
                    ? Plan.of(primitive, summary)
                    : Plan.of(members, summary);
            plan = compiled;
        }
        return compiled;
    }

    /**
     * {@return the basic elements in so many packed bytes of this type, or -1 if they end inside one} A pair is two
     * elements and a complex number is one.
     */
    public long elements(long bytes) {
        if (bytes <= 0 || size() == 0) {
            return bytes == 0 ? 0 : -1;
        }
        long whole = bytes / size() * summary.elements();
        long rest = bytes % size();
        if (rest == 0) {
            return whole;
        }
        if (tree instanceof Tree.Predefined(Primitive primitive)) {
            return primitive.isPair() && rest == primitive.valueBytes() ? whole + 1 : -1;
        }
        // Each repeat holds the same blocks, and only a single block is ever repeated.
        int block = 0;
        for (;
                block < members.blocks() - 1
                        && rest >= members.length(block) * members.type(block).size();
                block++) {
            rest -= members.length(block) * members.type(block).size();
            whole += members.length(block) * members.type(block).summary.elements();
        }
        long inBlock = members.type(block).elements(rest);
        return inBlock < 0 ? -1 : whole + inBlock;
    }

    /** {@return the tree as indented text, cut short if it is huge} */
    public String outline() {
        return Outline.of(this);
    }

    @Override
    public String toString() {
        return tree instanceof Tree.Predefined(Primitive primitive)
                ? primitive.name()
                : tree.getClass().getSimpleName() + "(size " + size() + ", extent " + extent() + ")";
    }
}
