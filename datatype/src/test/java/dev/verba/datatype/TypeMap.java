package dev.verba.datatype;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.LongStream;

/** The standard's definition of a type, taken literally: a list of basic entries and of bound markers. */
record TypeMap(List<Entry> entries, List<Long> lows, List<Long> highs, boolean marked) {
    record Entry(long displacement, int bytes, int alignment, Primitive owner) {}

    private record Copy(TypeMap map, long displacement) {}

    static TypeMap of(Type type) {
        return of(type, false);
    }

    /** @param external whether entries have their external32 sizes, and no alignment */
    static TypeMap of(Type type, boolean external) {
        List<Copy> copies = new ArrayList<>();
        switch (type.tree()) {
            case Tree.Predefined(var primitive) -> {
                return external ? external(primitive) : of(primitive);
            }
            case Tree.Resized(var inner, long low, long extent) -> {
                return new TypeMap(of(inner, external).entries, List.of(low), List.of(low + extent), true);
            }
            case Tree.Contiguous(long count, var inner) -> addBlock(copies, of(inner, external), count, 0);
            case Tree.Vector(long count, long length, long stride, var inner) -> {
                TypeMap map = of(inner, external);
                LongStream.range(0, count).forEach(i -> addBlock(copies, map, length, i * stride * map.extent()));
            }
            case Tree.HVector(long count, long length, long stride, var inner) -> {
                TypeMap map = of(inner, external);
                LongStream.range(0, count).forEach(i -> addBlock(copies, map, length, i * stride));
            }
            case Tree.Indexed(var lengths, var places, var inner) -> {
                TypeMap map = of(inner, external);
                for (int i = 0; i < lengths.length; i++) {
                    addBlock(copies, map, lengths[i], places[i] * map.extent());
                }
            }
            case Tree.HIndexed(var lengths, var places, var inner) -> {
                TypeMap map = of(inner, external);
                for (int i = 0; i < lengths.length; i++) {
                    addBlock(copies, map, lengths[i], places[i]);
                }
            }
            case Tree.IndexedBlock(long length, var places, var inner) -> {
                TypeMap map = of(inner, external);
                LongStream.of(places).forEach(place -> addBlock(copies, map, length, place * map.extent()));
            }
            case Tree.HIndexedBlock(long length, var places, var inner) -> {
                TypeMap map = of(inner, external);
                LongStream.of(places).forEach(place -> addBlock(copies, map, length, place));
            }
            case Tree.Dup(var inner) -> addBlock(copies, of(inner, external), 1, 0);
            case Tree.F90Real _, Tree.F90Complex _, Tree.F90Integer _ -> {
                return of(Type.of(type.base()), external);
            }
            case Tree.Subarray(var sizes, var subsizes, var starts, int order, var inner) -> {
                return select(
                        of(inner, external), sizes, order, (d, i) -> i >= starts[d] && i < starts[d] + subsizes[d]);
            }
            case Tree.Darray share -> {
                return select(of(share.type(), external), share.sizes(), share.order(), (d, i) -> owns(share, d, i));
            }
            case Tree.Struct(var lengths, var places, var types) -> {
                for (int i = 0; i < lengths.length; i++) {
                    addBlock(copies, of(types[i], external), lengths[i], places[i]);
                }
                return join(copies).padded();
            }
        }
        return join(copies);
    }

    private static TypeMap of(Primitive primitive) {
        return switch (primitive) {
            case BYTE, BOOLEAN, PACKED -> scalar(primitive, 1, 1);
            case CHAR, SHORT -> scalar(primitive, 2, 2);
            case INT, FLOAT -> scalar(primitive, 4, 4);
            case LONG, DOUBLE -> scalar(primitive, 8, 8);
            case FLOAT_COMPLEX -> scalar(primitive, 8, 4);
            case DOUBLE_COMPLEX -> scalar(primitive, 16, 8);
            case SHORT_INT -> pair(primitive, 2, 4, 8);
            case INT2, FLOAT_INT -> pair(primitive, 4, 4, 8);
            case LONG_INT, DOUBLE_INT -> pair(primitive, 8, 8, 16);
            default -> scalar(primitive, primitive.size(), primitive.valueBytes());
        };
    }

    private static TypeMap external(Primitive primitive) {
        boolean halved = List.of(Primitive.C_LONG, Primitive.UNSIGNED_LONG, Primitive.WCHAR)
                .contains(primitive);
        return scalar(primitive, halved ? primitive.size() / 2 : primitive.size(), 1);
    }

    /** Tests every element of an array, by its index in each dimension. */
    private static TypeMap select(TypeMap item, long[] sizes, int order, BiPredicate<Integer, Long> wanted) {
        List<Copy> copies = new ArrayList<>();
        long total = LongStream.of(sizes).reduce(1, Math::multiplyExact);
        long extent = item.extent();
        for (long element = 0; element < total; element++) {
            boolean selected = true;
            long rest = element;
            for (int step = 0; step < sizes.length; step++) {
                int d = order == ArrayTypes.ORDER_FORTRAN ? step : sizes.length - 1 - step;
                selected &= wanted.test(d, rest % sizes[d]);
                rest /= sizes[d];
            }
            addBlock(copies, item, selected ? 1 : 0, element * extent);
        }
        return new TypeMap(join(copies).entries, List.of(0L), List.of(total * extent), true);
    }

    private static boolean owns(Tree.Darray share, int d, long index) {
        long[] grid = share.grid();
        long coordinate = share.rank() / LongStream.of(grid).skip(d + 1).reduce(1, Math::multiplyExact) % grid[d];
        long block = share.blockSizes()[d];
        if (block == ArrayTypes.DISTRIBUTE_DFLT_DARG) {
            block = share.distributions()[d] == ArrayTypes.DISTRIBUTE_BLOCK
                    ? Math.ceilDiv(share.sizes()[d], grid[d])
                    : 1;
        }
        return index / block % grid[d] == coordinate;
    }

    private static TypeMap scalar(Primitive primitive, int bytes, int alignment) {
        return new TypeMap(
                List.of(new Entry(0, bytes, alignment, primitive)), List.of(0L), List.of((long) bytes), false);
    }

    private static TypeMap pair(Primitive primitive, int valueBytes, int indexAt, long extent) {
        List<Entry> entries =
                List.of(new Entry(0, valueBytes, valueBytes, primitive), new Entry(indexAt, 4, 4, primitive));
        return new TypeMap(entries, List.of(0L), List.of(extent), false);
    }

    private static void addBlock(List<Copy> copies, TypeMap map, long length, long displacement) {
        long extent = map.extent();
        LongStream.range(0, length).forEach(i -> copies.add(new Copy(map, displacement + i * extent)));
    }

    private static TypeMap join(List<Copy> copies) {
        boolean marked = copies.stream().anyMatch(copy -> copy.map.marked);
        TypeMap all = new TypeMap(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), marked);
        for (Copy copy : copies) {
            long shift = copy.displacement;
            copy.map.entries.forEach(
                    e -> all.entries.add(new Entry(e.displacement + shift, e.bytes, e.alignment, e.owner)));
            if (copy.map.marked == marked) {
                copy.map.lows.forEach(low -> all.lows.add(low + shift));
                copy.map.highs.forEach(high -> all.highs.add(high + shift));
            }
        }
        return all;
    }

    private TypeMap padded() {
        int alignment = entries.stream().mapToInt(Entry::alignment).max().orElse(1);
        while (!marked && extent() % alignment != 0) {
            highs.add(lowerBound() + extent() + 1);
        }
        return this;
    }

    long lowerBound() {
        return lows.stream().min(Long::compare).orElse(0L);
    }

    long extent() {
        return highs.stream().max(Long::compare).orElse(0L) - lowerBound();
    }

    /** The offset in memory of each byte of the packed stream of so many items. */
    int[] offsets(int count) {
        long extent = extent();
        return LongStream.range(0, count)
                .flatMap(item -> entries.stream()
                        .flatMapToLong(e -> LongStream.range(0, e.bytes).map(b -> item * extent + e.displacement + b)))
                .mapToInt(Math::toIntExact)
                .toArray();
    }
}
