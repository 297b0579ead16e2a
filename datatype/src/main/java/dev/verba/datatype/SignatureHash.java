package dev.verba.datatype;

import org.jspecify.annotations.Nullable;

/**
 * A hash of a sequence of predefined types: a polynomial modulo a prime, so that joining and repeating sequences takes
 * no time in proportion to their length. A pair counts as its value and an {@code INT}.
 *
 * @param scale the base to the power of the sequence's length
 */
record SignatureHash(long value, long scale) {
    private static final long PRIME = (1L << 61) - 1;
    private static final long BASE = 0x0B5A_D4EC_EDA1_CE2DL;
    private static final SignatureHash EMPTY = new SignatureHash(0, 1);

    /** {@return the hash of one item, given that of each of its members} */
    static SignatureHash ofItem(Type type) {
        if (type.predefinedTree() instanceof Tree.Predefined(Primitive primitive)) {
            return primitive.isPair() ? of(valueOf(primitive)).then(of(Primitive.INT)) : of(primitive);
        }
        StructMembers members = type.members;
        SignatureHash blocks = EMPTY;
        for (int i = 0; i < members.blocks(); i++) {
            blocks = blocks.then(members.type(i).itemHash().times(members.length(i)));
        }
        return blocks.times(members.repeats);
    }

    /** {@return the hash of the first bytes of an endless row of items, or null if they end inside an element} */
    static @Nullable SignatureHash ofPrefix(Type type, long bytes) {
        if (type.size() == 0) {
            return bytes == 0 ? EMPTY : null;
        }
        SignatureHash whole = type.itemHash().times(bytes / type.size());
        long rest = bytes % type.size();
        if (rest == 0) {
            return whole;
        }
        if (type.predefinedTree() instanceof Tree.Predefined(Primitive primitive)) {
            return primitive.isPair() && rest == primitive.valueBytes() ? whole.then(of(valueOf(primitive))) : null;
        }
        // Only a single block is ever repeated, so the last one may be taken for endless.
        StructMembers members = type.members;
        int block = 0;
        for (; block < members.blocks() - 1 && rest >= bytesOf(members, block); block++) {
            rest -= bytesOf(members, block);
            whole = whole.then(members.type(block).itemHash().times(members.length(block)));
        }
        SignatureHash inBlock = ofPrefix(members.type(block), rest);
        return inBlock == null ? null : whole.then(inBlock);
    }

    private static long bytesOf(StructMembers members, int block) {
        return members.length(block) * members.type(block).size();
    }

    private static SignatureHash of(Primitive scalar) {
        return new SignatureHash(scalar.ordinal() + 1L, BASE);
    }

    private static Primitive valueOf(Primitive pair) {
        return ValueRuns.partsOf(pair).getFirst();
    }

    private SignatureHash then(SignatureHash next) {
        return new SignatureHash((multiply(value, next.scale) + next.value) % PRIME, multiply(scale, next.scale));
    }

    private SignatureHash times(long count) {
        SignatureHash result = EMPTY;
        SignatureHash doubled = this;
        for (long left = count; left > 0; left >>= 1) {
            if ((left & 1) == 1) {
                result = result.then(doubled);
            }
            doubled = doubled.then(doubled);
        }
        return result;
    }

    private static long multiply(long a, long b) {
        long low = a * b;
        return ((low & PRIME) + (low >>> 61 | Math.multiplyHigh(a, b) << 3)) % PRIME;
    }
}
