package dev.verba.mpj;

import dev.verba.datatype.Type;
import java.util.Arrays;
import java.util.LongSummaryStatistics;

/** Makes structs. Their markers are MPI-1's, which set one bound each, while the library can only set both. */
final class Structs {
    private Structs() {}

    static Datatype of(long[] lengths, long[] displacements, Datatype[] types) {
        if (displacements.length < lengths.length || types.length < lengths.length) {
            throw Errors.of(
                    mpi.MPI.ERR_ARG,
                    "There are " + lengths.length + " block lengths, " + displacements.length + " displacements and "
                            + types.length + " types. Give one of each for every block.");
        }
        Datatype[] members = Arrays.copyOf(types, lengths.length);
        Base base = baseOf(members);
        var all = new LongSummaryStatistics();
        var lowerMarks = new LongSummaryStatistics();
        var upperMarks = new LongSummaryStatistics();
        for (int i = 0; i < members.length; i++) {
            Datatype member = members[i];
            if (lengths[i] > 0 && !member.layout.isEmpty()) {
                long lastItem = (lengths[i] - 1) * member.extent;
                long low = displacements[i] + member.Lb() + Math.min(0, lastItem);
                long high = displacements[i] + member.Ub() + Math.max(0, lastItem);
                all.accept(low);
                all.accept(high);
                if (member.hasLb) {
                    lowerMarks.accept(low);
                }
                if (member.hasUb) {
                    upperMarks.accept(high);
                }
            }
        }
        boolean hasLb = lowerMarks.getCount() > 0;
        boolean hasUb = upperMarks.getCount() > 0;
        Type layout = Type.struct(
                lengths,
                Arrays.stream(displacements).map(place -> place * base.bytes).toArray(),
                Arrays.stream(members).map(member -> member.layout).toArray(Type[]::new));
        if (all.getCount() > 0) {
            long low = (hasLb ? lowerMarks : all).getMin();
            long high = (hasUb ? upperMarks : all).getMax();
            layout = Type.resized(layout, low * base.bytes, (high - low) * base.bytes);
        }
        boolean pairs = Arrays.stream(members).allMatch(member -> member.pairs || member.base == Base.NONE);
        return Datatype.of(base, layout, pairs, hasLb, hasUb, "");
    }

    private static Base baseOf(Datatype[] members) {
        Base base = Base.NONE;
        for (int i = 0; i < members.length; i++) {
            Base own = Errors.given(members[i], "type of block " + i).base;
            if (own != Base.NONE && base != Base.NONE && own != base) {
                throw Errors.of(
                        mpi.MPI.ERR_TYPE,
                        "Block " + i + " is of " + own + " and an earlier one of " + base
                                + ", but a struct lies in one array. Use one base type, or Pack, or OBJECT.");
            }
            base = own == Base.NONE ? base : own;
        }
        return base;
    }
}
