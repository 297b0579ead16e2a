package dev.verba.datatype;

import static java.lang.Math.toIntExact;

import java.util.Arrays;
import java.util.List;

/**
 * A derived type's {@link Tree} in one uniform shape, for code that treats all constructors alike.
 *
 * @param numbers an array for each of the constructor's parameters; a scalar has length 1
 */
@SuppressWarnings("ArrayRecordComponent") // an index list may have millions of entries
record Recipe(Constructor constructor, long[][] numbers, Type[] types) {
    /** The numeric parameters of each constructor. The name of a list ends in brackets. */
    enum Constructor {
        CONTIGUOUS("count"),
        VECTOR("count", "blockLength", "stride"),
        HVECTOR("count", "blockLength", "strideBytes"),
        INDEXED("blockLengths[]", "displacements[]"),
        HINDEXED("blockLengths[]", "displacementBytes[]"),
        INDEXED_BLOCK("blockLength", "displacements[]"),
        HINDEXED_BLOCK("blockLength", "displacementBytes[]"),
        STRUCT("blockLengths[]", "displacementBytes[]"),
        RESIZED("lbBytes", "extentBytes"),
        DUP(),
        SUBARRAY("sizes[]", "subsizes[]", "starts[]", "order"),
        DARRAY("size", "rank", "gsizes[]", "distribs[]", "dargs[]", "psizes[]", "order"),
        F90_REAL("precision", "range"),
        F90_COMPLEX("precision", "range"),
        F90_INTEGER("range");

        @SuppressWarnings("ImmutableEnumChecker")
        final List<String> parameters;

        Constructor(String... parameters) {
            this.parameters = List.of(parameters);
        }

        boolean isList(int parameter) {
            return parameters.get(parameter).endsWith("[]");
        }

        /** {@return whether its lists have an entry for each block} */
        boolean listsBlocks() {
            return this != SUBARRAY && this != DARRAY;
        }

        /** {@return how many types go with these numbers} */
        int types(long[][] numbers) {
            return switch (this) {
                case STRUCT -> numbers[0].length;
                case F90_REAL, F90_COMPLEX, F90_INTEGER -> 0;
                default -> 1;
            };
        }
    }

    static Recipe of(Tree tree) {
        return switch (tree) {
            case Tree.Predefined _ -> throw new IllegalArgumentException("No constructor made " + tree);
            case Tree.Contiguous t -> on(t.type(), Constructor.CONTIGUOUS, one(t.count()));
            case Tree.Vector t ->
                on(t.type(), Constructor.VECTOR, one(t.count()), one(t.blockLength()), one(t.stride()));
            case Tree.HVector t ->
                on(t.type(), Constructor.HVECTOR, one(t.count()), one(t.blockLength()), one(t.strideBytes()));
            case Tree.Indexed t -> on(t.type(), Constructor.INDEXED, t.blockLengths(), t.displacements());
            case Tree.HIndexed t -> on(t.type(), Constructor.HINDEXED, t.blockLengths(), t.displacementBytes());
            case Tree.IndexedBlock t ->
                on(t.type(), Constructor.INDEXED_BLOCK, one(t.blockLength()), t.displacements());
            case Tree.HIndexedBlock t ->
                on(t.type(), Constructor.HINDEXED_BLOCK, one(t.blockLength()), t.displacementBytes());
            case Tree.Struct t ->
                new Recipe(Constructor.STRUCT, new long[][] {t.blockLengths(), t.displacementBytes()}, t.types());
            case Tree.Resized t -> on(t.type(), Constructor.RESIZED, one(t.lowerBoundBytes()), one(t.extentBytes()));
            case Tree.Dup t -> on(t.type(), Constructor.DUP);
            case Tree.Subarray t ->
                on(t.type(), Constructor.SUBARRAY, t.sizes(), t.subsizes(), t.starts(), one(t.order()));
            case Tree.Darray t ->
                on(
                        t.type(),
                        Constructor.DARRAY,
                        one(t.size()),
                        one(t.rank()),
                        t.sizes(),
                        t.distributions(),
                        t.blockSizes(),
                        t.grid(),
                        one(t.order()));
            case Tree.F90Real t -> alone(Constructor.F90_REAL, one(t.precision()), one(t.range()));
            case Tree.F90Complex t -> alone(Constructor.F90_COMPLEX, one(t.precision()), one(t.range()));
            case Tree.F90Integer t -> alone(Constructor.F90_INTEGER, one(t.range()));
        };
    }

    private static Recipe on(Type type, Constructor constructor, long[]... numbers) {
        return new Recipe(constructor, numbers, new Type[] {type});
    }

    private static Recipe alone(Constructor constructor, long[]... numbers) {
        return new Recipe(constructor, numbers, new Type[0]);
    }

    private static long[] one(long value) {
        return new long[] {value};
    }

    /** {@return the same with arrays of its own} */
    Recipe copy() {
        return new Recipe(constructor, Arrays.stream(numbers).map(long[]::clone).toArray(long[][]::new), types.clone());
    }

    /** {@return a copy whose lists of blocks have only these} */
    Recipe withBlocks(int[] kept) {
        long[][] fewer = new long[numbers.length][];
        for (int i = 0; i < fewer.length; i++) {
            long[] all = numbers[i];
            fewer[i] = constructor.listsBlocks() && constructor.isList(i)
                    ? Arrays.stream(kept).mapToLong(block -> all[block]).toArray()
                    : all.clone();
        }
        Type[] members = constructor == Constructor.STRUCT
                ? Arrays.stream(kept).mapToObj(block -> types[block]).toArray(Type[]::new)
                : types.clone();
        return new Recipe(constructor, fewer, members);
    }

    /** {@return the tree, which shares the arrays} */
    Tree tree() {
        return switch (constructor) {
            case CONTIGUOUS -> new Tree.Contiguous(scalar(0), types[0]);
            case VECTOR -> new Tree.Vector(scalar(0), scalar(1), scalar(2), types[0]);
            case HVECTOR -> new Tree.HVector(scalar(0), scalar(1), scalar(2), types[0]);
            case INDEXED -> new Tree.Indexed(numbers[0], numbers[1], types[0]);
            case HINDEXED -> new Tree.HIndexed(numbers[0], numbers[1], types[0]);
            case INDEXED_BLOCK -> new Tree.IndexedBlock(scalar(0), numbers[1], types[0]);
            case HINDEXED_BLOCK -> new Tree.HIndexedBlock(scalar(0), numbers[1], types[0]);
            case STRUCT -> new Tree.Struct(numbers[0], numbers[1], types);
            case RESIZED -> new Tree.Resized(types[0], scalar(0), scalar(1));
            case DUP -> new Tree.Dup(types[0]);
            case SUBARRAY -> new Tree.Subarray(numbers[0], numbers[1], numbers[2], small(3), types[0]);
            case DARRAY ->
                new Tree.Darray(small(0), small(1), numbers[2], numbers[3], numbers[4], numbers[5], small(6), types[0]);
            case F90_REAL -> new Tree.F90Real(small(0), small(1));
            case F90_COMPLEX -> new Tree.F90Complex(small(0), small(1));
            case F90_INTEGER -> new Tree.F90Integer(small(0));
        };
    }

    /** Calls the constructor, which checks the arguments. Throws {@link ArithmeticException} if an int is too large. */
    Type build() {
        return switch (constructor) {
            case CONTIGUOUS -> Type.contiguous(scalar(0), types[0]);
            case VECTOR -> Type.vector(scalar(0), scalar(1), scalar(2), types[0]);
            case HVECTOR -> Type.hvector(scalar(0), scalar(1), scalar(2), types[0]);
            case INDEXED -> Type.indexed(numbers[0], numbers[1], types[0]);
            case HINDEXED -> Type.hindexed(numbers[0], numbers[1], types[0]);
            case INDEXED_BLOCK -> Type.indexedBlock(scalar(0), numbers[1], types[0]);
            case HINDEXED_BLOCK -> Type.hindexedBlock(scalar(0), numbers[1], types[0]);
            case STRUCT -> Type.struct(numbers[0], numbers[1], types);
            case RESIZED -> Type.resized(types[0], scalar(0), scalar(1));
            case DUP -> Type.dup(types[0]);
            case SUBARRAY -> ArrayTypes.subarray(numbers[0], numbers[1], numbers[2], small(3), types[0]);
            case DARRAY ->
                ArrayTypes.darray(
                        small(0), small(1), numbers[2], numbers[3], numbers[4], numbers[5], small(6), types[0]);
            case F90_REAL -> FortranTypes.real(small(0), small(1));
            case F90_COMPLEX -> FortranTypes.complex(small(0), small(1));
            case F90_INTEGER -> FortranTypes.integer(small(0));
        };
    }

    private long scalar(int parameter) {
        return numbers[parameter][0];
    }

    private int small(int parameter) {
        return toIntExact(scalar(parameter));
    }
}
