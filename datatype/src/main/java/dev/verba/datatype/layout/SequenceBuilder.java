package dev.verba.datatype.layout;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Lines up members in stream order. Drops empty ones, merges neighbours, and finds a regular stride if there is one. */
public final class SequenceBuilder {
    /** Only short nested sequences are spliced in: with shared subtrees, splicing all would grow exponentially. */
    private static final int MOST_SPLICED = 4;

    private long[] offsets = new long[4];
    private long[] starts = new long[5];
    private @Nullable Layout[] members = new Layout[4];
    private int count;

    /** Appends a member whose first byte lies at {@code offset}, from any origin that all members share. */
    public void add(long offset, Layout member) {
        if (member instanceof Sequence nested && nested.offsets.length <= MOST_SPLICED) {
            for (int i = 0; i < nested.offsets.length; i++) {
                append(offset + nested.offsets[i], nested.starts[i + 1] - nested.starts[i], nested.members[i]);
            }
        } else if (member.size > 0) {
            append(offset, member.size, member.isRun() ? null : member);
        }
    }

    private void append(long offset, long bytes, @Nullable Layout member) {
        int last = count - 1;
        if (member == null && count > 0 && members[last] == null && offsets[last] + bytesOf(last) == offset) {
            starts[count] += bytes;
            return;
        }
        if (count == offsets.length) {
            offsets = Arrays.copyOf(offsets, 2 * count);
            starts = Arrays.copyOf(starts, 2 * count + 1);
            members = Arrays.copyOf(members, 2 * count);
        }
        offsets[count] = offset;
        members[count] = member;
        starts[count + 1] = starts[count] + bytes;
        count++;
    }

    public Layout build() {
        if (count == 0) {
            return new ByteRun(0);
        }
        long stride = offsets[1] - offsets[0];
        if (isRegular(stride)) {
            return member(0).repeated(count, stride);
        }
        long[] fromFirst = new long[count];
        for (int i = 0; i < count; i++) {
            fromFirst[i] = offsets[i] - offsets[0];
        }
        return new Sequence(fromFirst, Arrays.copyOf(starts, count + 1), Arrays.copyOf(members, count));
    }

    private boolean isRegular(long stride) {
        Layout first = member(0);
        for (int i = 1; i < count; i++) {
            if (offsets[i] - offsets[i - 1] != stride || !first.isLike(member(i))) {
                return false;
            }
        }
        return true;
    }

    private Layout member(int i) {
        Layout member = members[i];
        return member == null ? new ByteRun(bytesOf(i)) : member;
    }

    private long bytesOf(int i) {
        return starts[i + 1] - starts[i];
    }
}
