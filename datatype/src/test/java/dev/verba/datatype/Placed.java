package dev.verba.datatype;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.verba.datatype.RandomTypes.Items;
import java.util.Random;

/** Items in a buffer of random bytes, between guard zones, beside a model of what that memory should hold. */
final class Placed {
    private static final int GUARD = 16;

    private final BufferKind kind;
    private final int count;
    private final Type type;
    private final int[] offsets;
    private final byte[] model;
    private final BufferKind.Holder holder;

    Placed(Items items, BufferKind kind, Random random) {
        int low = items.offsets().stream().reduce(0, Math::min);
        int high = items.offsets().stream().reduce(0, Math::max);
        int origin = (GUARD - low + 7) & -8;
        this.kind = kind;
        count = items.count();
        offsets = items.offsets().stream().mapToInt(offset -> origin + offset).toArray();
        model = new byte[(origin + high + GUARD + 8) & -8];
        random.nextBytes(model);
        for (int i = 0; i < model.length && kind.equals(BufferKind.BOOLEANS); i++) {
            model[i] = (byte) (model[i] & 1);
        }
        boolean shifted = kind.form() == BufferKind.Form.ARRAY || (low < 0 && !kind.reachesBack());
        type = shifted ? Type.hindexed(new long[] {1}, new long[] {origin}, items.type()) : items.type();
        holder = kind.hold(model, shifted ? 0 : origin);
    }

    Cursor open(boolean writing) {
        Cursor cursor = new Cursor();
        cursor.open(holder.buffer(), count, type.compile(), writing);
        return cursor;
    }

    /** What the model says a range of the stream holds. */
    byte[] stream(int from, int bytes) {
        byte[] packed = new byte[bytes];
        for (int i = 0; i < bytes; i++) {
            packed[i] = model[offsets[from + i]];
        }
        return packed;
    }

    void expectWritten(int from, byte[] packed) {
        boolean booleans = kind.equals(BufferKind.BOOLEANS);
        for (int i = 0; i < packed.length; i++) {
            model[offsets[from + i]] = booleans && packed[i] != 0 ? 1 : packed[i];
        }
    }

    /** Compares all of the memory, gaps and guard zones included. */
    void verify() {
        assertArrayEquals(model, holder.contents().get(), this::toString);
    }

    @Override
    public String toString() {
        return count + " of [" + type.compile() + "] in " + kind;
    }
}
