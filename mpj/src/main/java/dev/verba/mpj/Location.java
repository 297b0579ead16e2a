package dev.verba.mpj;

import dev.verba.datatype.Cursor;
import java.lang.reflect.Array;
import java.util.Objects;

/** MINLOC or MAXLOC. The library's own pairs will not do, since here the index is of the same type as the value. */
final class Location extends User_function {
    private final boolean greatest;

    Location(boolean greatest) {
        this.greatest = greatest;
    }

    @Override
    public void Call(Object in, int inOffset, Object inOut, int inOutOffset, int count, Datatype type) {
        Object left =
                Objects.requireNonNull(Items.copy(in, inOffset, count, type).memory());
        Object right = Objects.requireNonNull(
                Items.copy(inOut, inOutOffset, count, type).memory());
        int elements = Array.getLength(left);
        for (int i = 0; i < elements; i += 2) {
            int order = greatest ? compare(right, left, i) : compare(left, right, i);
            if (order < 0 || (order == 0 && compare(left, right, i + 1) < 0)) {
                System.arraycopy(left, i, right, i, 2);
            }
        }
        Cursor result = Items.cursor(inOut, inOutOffset, count, type);
        result.copyFrom(Items.flat(right, 0, elements, type.base), result.length());
    }

    private static int compare(Object one, Object other, int index) {
        return switch (one) {
            case short[] values -> Short.compare(values[index], ((short[]) other)[index]);
            case int[] values -> Integer.compare(values[index], ((int[]) other)[index]);
            case long[] values -> Long.compare(values[index], ((long[]) other)[index]);
            // Adding zero makes the two zeros equal.
            case float[] values -> Float.compare(values[index] + 0f, ((float[]) other)[index] + 0f);
            default -> Double.compare(((double[]) one)[index] + 0.0, ((double[]) other)[index] + 0.0);
        };
    }

    @Override
    public String toString() {
        return greatest ? "MAXLOC" : "MINLOC";
    }
}
