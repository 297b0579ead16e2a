package mpi;

import java.util.Arrays;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;

/** The arguments for blocks of different lengths that lie in reverse order, each after a gap of one item. */
final class Ragged {
    final int[] counts;
    final int[] places;
    final int length;

    Ragged(int blocks, IntUnaryOperator countOf) {
        counts = Ints.array(blocks, countOf);
        places = new int[blocks];
        int end = 0;
        for (int block = blocks - 1; block >= 0; block--) {
            places[block] = end + 1;
            end = places[block] + counts[block];
        }
        length = end;
    }

    /** {@return the buffer's items, given those of each block} */
    IntUnaryOperator filled(IntBinaryOperator valueInBlock) {
        int[] items = Ints.array(length, _ -> Ints.POISON);
        for (int block = 0; block < counts.length; block++) {
            for (int i = 0; i < counts[block]; i++) {
                items[places[block] + i] = valueInBlock.applyAsInt(block, i);
            }
        }
        return i -> items[i];
    }

    int[] bytes(Ints buffer) {
        return Ints.array(places.length, block -> places[block] * buffer.type.getExtent() * Integer.BYTES);
    }

    Datatype[] types(Ints buffer) {
        Datatype[] types = new Datatype[counts.length];
        Arrays.fill(types, buffer.type);
        return types;
    }
}
