package dev.verba.datatype;

import dev.verba.datatype.layout.Layout;
import dev.verba.datatype.layout.SequenceBuilder;
import org.jspecify.annotations.Nullable;

/** A type compiled for moving data. Immutable and thread-safe. Its memory grows with the tree, never with a count. */
public final class Plan {
    private final long size;
    private final long extent;
    private final @Nullable Primitive element;
    private final Layout item;

    /** As many items as any buffer could hold, so that opening a cursor builds nothing. */
    final Layout items;

    final long firstByte;
    final long trueLow;
    final long trueHigh;
    /** Up to this count, the items are one run from the buffer's start, whose size cannot overflow. */
    final long plainCount;

    private Plan(Layout item, Summary summary) {
        this.item = item;
        size = summary.size();
        extent = summary.bounds().extent();
        element = summary.element();
        firstByte = summary.firstByte();
        trueLow = summary.trueBounds().low();
        trueHigh = summary.trueBounds().high();
        items = size == 0 ? item : item.repeated(Long.MAX_VALUE / size, extent);
        plainCount = size == 0 || trueLow != 0 || !item.isRun() ? 0 : extent == size ? Long.MAX_VALUE / size : 1;
    }

    /** {@return whether so many items lie in one block, in the order in which they are packed} */
    public boolean isContiguous(long count) {
        return item.isRun() && (count == 1 || extent == size);
    }

    /** {@return whether they also begin at the buffer's start, and their size cannot overflow} */
    public boolean isPlain(long count) {
        return count <= plainCount;
    }

    static Plan of(Primitive primitive, Summary summary) {
        if (!primitive.isPair()) {
            return new Plan(Layout.run(primitive.size()), summary);
        }
        SequenceBuilder pair = new SequenceBuilder();
        pair.add(0, Layout.run(primitive.valueBytes()));
        pair.add(primitive.alignment(), Layout.run(Integer.BYTES));
        return new Plan(pair.build(), summary);
    }

    static Plan of(StructMembers members, Summary summary) {
        SequenceBuilder blocks = new SequenceBuilder();
        for (int i = 0; i < members.blocks() && summary.size() > 0; i++) {
            if (members.length(i) > 0 && members.type(i).size() > 0) {
                Plan member = members.type(i).compile();
                blocks.add(
                        members.displacementBytes(i) + member.firstByte,
                        member.item.repeated(members.length(i), member.extent));
            }
        }
        return new Plan(blocks.build().repeated(members.repeats, members.strideBytes), summary);
    }

    /** {@return the packed bytes of one item} */
    public long size() {
        return size;
    }

    /** {@return the bytes from one item to the next in memory} */
    public long extent() {
        return extent;
    }

    /** {@return where a byte of the packed stream of items lies, from the buffer's start} The size must not be 0. */
    public long offsetOf(long position) {
        return firstByte + items.offsetOf(position);
    }

    /** {@return true only if each of these bytes of the packed stream lies after the one before} There is at least one. */
    public boolean isAscending(long fromByte, long bytes) {
        return items.isAscending() || (item.isAscending() && fromByte / size == (fromByte + bytes - 1) / size);
    }

    /** {@return the predefined type of all the data, or null if it mixes several} */
    public @Nullable Primitive element() {
        return element;
    }

    /** {@return the outline of one item's loops, in bytes} */
    @Override
    public String toString() {
        return item.toString();
    }
}
