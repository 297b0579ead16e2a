package dev.verba.datatype.storage;

import java.lang.reflect.Array;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A box within a nested array of primitives, such as a {@code double[][][]}, seen as one flat buffer in row-major order. A
 * <em>row</em> is an innermost array, and a <em>plane</em> an array of rows. Immutable. It holds only the outermost array,
 * so the program may exchange rows between calls.
 */
public final class RowBox {
    final Object[] root;
    final int kind;

    /** The lengths that the whole array must have, which are those of its first members. */
    final int[] shape;

    final int[] starts;
    final int[] sizes;

    /** The bytes of one row that lie in the box. */
    final long rowBytes;

    private final long elements;
    private final boolean checked;

    private RowBox(Object[] root, int kind, int[] shape, int[] starts, int[] sizes, boolean checked) {
        this.root = root;
        this.kind = kind;
        this.shape = shape;
        this.starts = starts;
        this.sizes = sizes;
        this.checked = checked;
        rowBytes = (long) sizes[sizes.length - 1] << StorageKind.shift(kind);
        long product = 1;
        for (int size : sizes) {
            product = Math.multiplyExact(product, size);
        }
        elements = product;
    }

    /**
     * {@return the whole array}
     *
     * @throws IllegalArgumentException if it holds no primitives, or its first rows do not tell its shape
     */
    public static RowBox of(Object[] array) {
        int depth = 0;
        Class<?> element = array.getClass();
        for (; element.isArray(); element = element.componentType()) {
            depth++;
        }
        if (!element.isPrimitive()) {
            throw new IllegalArgumentException(
                    "A span cannot lie in a " + array.getClass().getSimpleName()
                            + ". Pass an array of primitives, such as a double[][], and copy records with RecordArray.of.");
        }
        int[] shape = new int[depth];
        Object first = array;
        for (int d = 0; d < depth && first != null; d++) {
            shape[d] = Array.getLength(first);
            first = d < depth - 1 && shape[d] > 0 ? ((Object[]) first)[0] : null;
        }
        RowBox whole = new RowBox(array, StorageKind.ofElement(element), shape, new int[depth], shape, false);
        if (whole.elements == 0) {
            whole.requireRectangular(); // No call would look at it.
        }
        return whole;
    }

    /**
     * {@return a box within this one, which is a whole array}
     *
     * @throws IndexOutOfBoundsException if it does not fit
     */
    public RowBox box(int[] boxStarts, int[] boxSizes) {
        RowBox box = new RowBox(root, kind, shape, eachDimension(boxStarts), eachDimension(boxSizes), false);
        for (int d = 0; d < shape.length; d++) {
            if (box.starts[d] < 0 || box.sizes[d] < 0 || box.sizes[d] > shape[d] - box.starts[d]) {
                requireRectangular();
                throw new IndexOutOfBoundsException("A box of " + Arrays.toString(box.sizes) + " from "
                        + Arrays.toString(box.starts) + " does not lie within an array of " + Arrays.toString(shape)
                        + ".");
            }
        }
        return box;
    }

    private int[] eachDimension(int[] numbers) {
        if (numbers.length != shape.length) {
            throw new IllegalArgumentException("The array has " + shape.length + " dimensions, but the box has "
                    + Arrays.toString(numbers) + ". Give a start and a size for each.");
        }
        return numbers.clone();
    }

    private void requireRectangular() {
        String fault = fault(root, 0, new int[shape.length], shape, 0, Long.MAX_VALUE, 1);
        if (fault != null) {
            throw new IllegalArgumentException(sentence(fault));
        }
    }

    /** {@return the same box, for a caller that has seen to its rows} Only the copy loops look at them again. */
    public RowBox checked() {
        return new RowBox(root, kind, shape, starts, sizes, true);
    }

    public Object[] array() {
        return root;
    }

    /** {@return the box's length in each dimension} The caller must not change it. */
    public int[] sizes() {
        return sizes;
    }

    public boolean isWhole() {
        return Arrays.equals(sizes, shape);
    }

    public long elements() {
        return elements;
    }

    public int elementBytes() {
        return 1 << StorageKind.shift(kind);
    }

    public Class<?> elementClass() {
        Class<?> element = root.getClass();
        while (element.isArray()) {
            element = element.componentType();
        }
        return element;
    }

    /** {@return why the rows that hold these bytes of the box cannot be used, or null if they can} There is at least one. */
    public @Nullable String faultWithin(long low, long high) {
        String fault =
                checked ? null : fault(root, 0, starts, sizes, low / rowBytes, (high - 1) / rowBytes, rowsUnder(0));
        return fault == null ? null : sentence(fault);
    }

    /** {@return why a copy loop could not go on} A message is then half moved, so the job must end. */
    InternalError changed() {
        String fault = fault(root, 0, starts, sizes, 0, Long.MAX_VALUE, 1);
        return new InternalError(
                "A row was replaced while its array was in use. " + (fault == null ? "" : sentence(fault)));
    }

    private String sentence(String fault) {
        return "The " + root.getClass().getSimpleName() + " is ragged: row " + fault
                + ". Give all rows one length, or send a ragged array with sendObject.";
    }

    /** {@return the box's rows under each member of an array at this depth} */
    private long rowsUnder(int depth) {
        long rows = 1;
        for (int d = depth + 1; d < sizes.length - 1; d++) {
            rows *= sizes[d];
        }
        return rows;
    }

    /** Checks the members that hold the rows from {@code first} to {@code last}, counted within this part of the box. */
    private @Nullable String fault(
            Object[] array, int depth, int[] from, int[] counts, long first, long last, long rowsEach) {
        int length = shape[depth + 1];
        int end = (int) Math.min(counts[depth] - 1, last / rowsEach);
        boolean holdsRows = depth == shape.length - 2;
        for (int i = (int) (first / rowsEach); i <= end; i++) {
            Object member = array[from[depth] + i];
            String fault = null;
            if (member == null) {
                fault = " is null";
            } else if (Array.getLength(member) != length) {
                fault = " has length " + Array.getLength(member) + ", but row " + "[0]".repeat(depth + 1) + " has "
                        + length;
            } else if (!holdsRows) {
                long before = i * rowsEach;
                fault = fault(
                        (Object[]) member,
                        depth + 1,
                        from,
                        counts,
                        Math.max(0, first - before),
                        last - before,
                        Math.max(1, rowsEach / Math.max(1, counts[depth + 1])));
            }
            if (fault != null) {
                return "[" + (from[depth] + i) + "]" + fault;
            }
        }
        return null;
    }

    /** {@return the plane with this number, counted within the box} */
    Object[] plane(long number) {
        return sizes.length == 3 ? member(root, 1, number) : arrayAt(sizes.length - 2, number);
    }

    private Object[] arrayAt(int depth, long number) {
        return depth == 0
                ? root
                : member(arrayAt(depth - 1, number / sizes[depth - 1]), depth, number % sizes[depth - 1]);
    }

    private Object[] member(Object[] parent, int depth, long index) {
        Object[] array = ((Object[][]) parent)[starts[depth - 1] + (int) index];
        if (array == null || array.length != shape[depth]) {
            throw changed();
        }
        return array;
    }

    /** {@return the row that holds a byte of the box} */
    Object rowOf(long offset) {
        long row = offset / rowBytes;
        int depth = sizes.length - 2;
        return plane(row / sizes[depth])[starts[depth] + (int) (row % sizes[depth])];
    }

    /** {@return where a byte of the box lies in its row} */
    long placeInRow(long offset) {
        return ((long) starts[sizes.length - 1] << StorageKind.shift(kind)) + offset % rowBytes;
    }

    /** {@return where a byte of the box would lie if the whole array were flat} */
    long placeInArray(long offset) {
        long place = placeInRow(offset);
        long stride = elementBytes();
        long row = offset / rowBytes;
        for (int d = sizes.length - 2; d >= 0; d--) {
            stride *= shape[d + 1];
            place += (starts[d] + row % sizes[d]) * stride;
            row /= sizes[d];
        }
        return place;
    }

    /** {@return whether equal offsets are the same byte in both} */
    @SuppressWarnings("ReferenceEquality")
    boolean isSameAs(RowBox other) {
        return root == other.root && Arrays.equals(starts, other.starts) && Arrays.equals(sizes, other.sizes);
    }

    /** {@return whether both lie in one array, and have no element in common} */
    @SuppressWarnings("ReferenceEquality")
    boolean liesApartFrom(RowBox other) {
        for (int d = 0; root == other.root && d < sizes.length; d++) {
            if (starts[d] >= other.starts[d] + other.sizes[d] || other.starts[d] >= starts[d] + sizes[d]) {
                return true;
            }
        }
        return false;
    }

    /** {@return whether the other buffer is a box in this array, in a part of it or in a shallow copy, or one of its rows} */
    @SuppressWarnings("ReferenceEquality")
    boolean sharesRowsWith(@Nullable Object other) {
        if (!(other instanceof RowBox box)) {
            return StorageKind.ofArray(other) == kind && holds(root, 0, other, sizes.length - 2);
        }
        if (box.root == root || box.kind != kind) {
            return box.root == root;
        }
        if (box.sizes.length > sizes.length) {
            return box.sharesRowsWith(this);
        }
        return box.sizes.length == sizes.length
                ? holds(root, 0, box.root[box.starts[0]], 0)
                : holds(root, 0, box.root, sizes.length - box.sizes.length - 1);
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean holds(Object[] array, int depth, @Nullable Object part, int partDepth) {
        int end = Math.min(array.length, starts[depth] + sizes[depth]);
        for (int i = starts[depth]; i < end; i++) {
            if (depth == partDepth
                    ? array[i] == part
                    : array[i] instanceof Object[] inner && holds(inner, depth + 1, part, partDepth)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public String toString() {
        return Arrays.toString(sizes) + " from " + Arrays.toString(starts) + " of a "
                + root.getClass().getSimpleName();
    }
}
