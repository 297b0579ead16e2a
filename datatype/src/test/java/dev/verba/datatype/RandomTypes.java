package dev.verba.datatype;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Draws small, awkward types: negative strides and extents, empty members, misaligned and overlapping blocks. */
record RandomTypes(Random random, List<Primitive> primitives) {
    private static final int MOST_BYTES = 1500;

    /** So many items of a type, with the model's offset of each packed byte. */
    record Items(Type type, int count, List<Integer> offsets) {
        static Items of(Type type, int count) {
            return new Items(
                    type,
                    count,
                    Arrays.stream(TypeMap.of(type).offsets(count)).boxed().toList());
        }

        int bytes() {
            return offsets.size();
        }

        boolean isWritable() {
            return offsets.stream().distinct().count() == offsets.size();
        }
    }

    static RandomTypes ofAnyPrimitives(Random random) {
        List<Primitive> all = List.of(Primitive.values());
        return new RandomTypes(random, random.nextBoolean() ? all : List.of(all.get(random.nextInt(all.size()))));
    }

    Items items(Predicate<Items> wanted) {
        return Stream.generate(() -> {
                    Type type = type(random.nextInt(4));
                    boolean many = random.nextInt(4) == 0 && type.size() < 64;
                    return Items.of(type, many ? random.nextInt(200) : random.nextInt(4));
                })
                .filter(wanted)
                .findFirst()
                .orElseThrow();
    }

    Type type(int depth) {
        if (depth == 0) {
            return Type.of(primitives.get(random.nextInt(primitives.size())));
        }
        Type inner = type(depth - 1);
        int blocks = count();
        Type type = switch (random.nextInt(13)) {
            case 0 -> Type.contiguous(count(), inner);
            case 1 -> Type.vector(count(), count(), random.nextInt(-8, 9), inner);
            case 2 -> Type.hvector(count(), count(), bytes(), inner);
            case 3 -> Type.indexed(lengths(blocks), random.longs(blocks, -9, 14).toArray(), inner);
            case 4 -> Type.hindexed(lengths(blocks), displacements(blocks), inner);
            case 5 -> Type.resized(inner, bytes(), random.nextBoolean() ? inner.size() : bytes());
            case 6 -> Type.indexedBlock(count(), random.longs(blocks, -9, 14).toArray(), inner);
            case 7 -> Type.hindexedBlock(count(), displacements(blocks), inner);
            case 8 -> Type.dup(inner);
            case 9 -> Math.abs(inner.extent()) < 100 ? subarray(inner) : inner;
            case 10 -> Math.abs(inner.extent()) < 100 ? darray(inner) : inner;
            default ->
                Type.struct(
                        lengths(blocks),
                        displacements(blocks),
                        Stream.generate(() -> random.nextBoolean() ? inner : type(random.nextInt(depth)))
                                .limit(blocks)
                                .toArray(Type[]::new));
        };
        return type.size() <= MOST_BYTES ? type : inner;
    }

    Type subarray(Type inner) {
        long[] sizes = random.longs(random.nextInt(1, 4), 1, 6).toArray();
        long[] starts = Arrays.stream(sizes).map(random::nextLong).toArray();
        long[] subsizes = new long[sizes.length];
        Arrays.setAll(subsizes, d -> random.nextInt(20) == 0 ? 0 : 1 + random.nextLong(sizes[d] - starts[d]));
        return ArrayTypes.subarray(sizes, subsizes, starts, random.nextInt(2), inner);
    }

    Type darray(Type inner) {
        int dimensions = random.nextInt(1, 4);
        long[] sizes = random.longs(dimensions, 1, 2 + 15 / dimensions).toArray();
        long[] distributions = random.longs(dimensions, 0, 3).toArray();
        long[] grid = new long[dimensions];
        long[] blocks = new long[dimensions];
        for (int d = 0; d < dimensions; d++) {
            grid[d] = distributions[d] == ArrayTypes.DISTRIBUTE_NONE ? 1 : random.nextInt(1, 4);
            long least = distributions[d] == ArrayTypes.DISTRIBUTE_BLOCK ? Math.ceilDiv(sizes[d], grid[d]) : 1;
            blocks[d] = random.nextBoolean() ? ArrayTypes.DISTRIBUTE_DFLT_DARG : least + random.nextInt(3);
        }
        int size = (int) Arrays.stream(grid).reduce(1, Math::multiplyExact);
        return ArrayTypes.darray(
                size, random.nextInt(size), sizes, distributions, blocks, grid, random.nextInt(2), inner);
    }

    private int count() {
        return random.nextInt(10) == 0 ? 0 : 1 + random.nextInt(random.nextBoolean() ? 2 : 7);
    }

    private long bytes() {
        return random.nextLong(-12, 24) << random.nextInt(4);
    }

    private long[] lengths(int blocks) {
        long[] lengths = new long[blocks];
        int common = random.nextBoolean() ? count() : -1;
        Arrays.setAll(lengths, _ -> common < 0 ? count() : common);
        return lengths;
    }

    private long[] displacements(int blocks) {
        long[] displacements = new long[blocks];
        long stride = random.nextInt(3) == 0 ? bytes() : 0;
        Arrays.setAll(displacements, i -> stride == 0 ? bytes() : i * stride);
        return displacements;
    }
}
