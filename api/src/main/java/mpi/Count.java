package mpi;

import org.jspecify.annotations.Nullable;

/** A number of elements that may be too large for an {@code int}. */
@SuppressWarnings({"rawtypes", "ComparableType"}) // Compiled programs expect the raw interface.
public final class Count implements Comparable {
    private long count;

    /** A count with that value. */
    public Count(long count) {
        this.count = count;
    }

    /** {@return the value} */
    public long getCount() {
        return count;
    }

    /** Changes the value. */
    public void setCount(long count) {
        this.count = count;
    }

    @Override
    public boolean equals(@Nullable Object obj) {
        return obj instanceof Count other && other.count == count;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(count);
    }

    @Override
    public int compareTo(Object obj) {
        return Long.compare(count, ((Count) obj).count);
    }

    @Override
    public String toString() {
        return Long.toString(count);
    }
}
