package dev.verba.engine.collective;

import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Schedule;

/** Walks through a call's data segment by segment, and says which packed bytes a schedule's blocks stand for. */
final class Segments {
    /** Bounds the scratch memory of algorithms that cut a vector into very many blocks. */
    private static final long MAX_VECTOR_SEGMENT_BYTES = 8 << 20;

    private long totalBytes;
    private long fullBytes;
    private int unitBytes;
    private int parts;
    private long start;
    private long bytes;

    /**
     * Sizes the segments.
     *
     * @param totalBytes the length of the vector, or of each block of a row
     * @param unitBytes what must not be cut
     */
    void prepare(Schedule schedule, long totalBytes, int unitBytes, long stepBytes) {
        this.totalBytes = totalBytes;
        this.unitBytes = unitBytes;
        this.parts = schedule.parts();
        fullBytes = totalBytes;
        if (schedule.segmented() && totalBytes > stepBytes) {
            long wanted = Math.max(stepBytes, Math.min(stepBytes * parts, MAX_VECTOR_SEGMENT_BYTES));
            fullBytes = Math.min(totalBytes, Math.max(1, wanted / unitBytes) * unitBytes);
        }
    }

    long count() {
        return fullBytes == totalBytes ? 1 : Math.ceilDiv(totalBytes, fullBytes);
    }

    long scratchBytes(int blocks) {
        return (parts > 1 ? blocks / parts : blocks) * fullBytes;
    }

    void rewind() {
        start = 0;
        bytes = fullBytes;
    }

    /** {@return false if that was the last} */
    boolean next() {
        start += bytes;
        bytes = Math.min(fullBytes, totalBytes - start);
        return bytes > 0;
    }

    /** {@return where the blocks begin in their area} */
    long offset(Blocks blocks) {
        if (blocks.area() == Blocks.Area.SCRATCH) {
            return boundary(blocks.first());
        }
        return start + (parts > 0 ? boundary(blocks.first()) : blocks.first() * totalBytes);
    }

    long length(Blocks blocks) {
        return boundary(blocks.first() + blocks.count()) - boundary(blocks.first());
    }

    /** {@return the bytes of this segment before that block, were its blocks side by side} */
    private long boundary(int block) {
        if (parts <= 1) {
            return block * bytes;
        }
        return (block / parts) * bytes + bytes / unitBytes * (block % parts) / parts * unitBytes;
    }
}
