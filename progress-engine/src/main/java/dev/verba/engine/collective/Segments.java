package dev.verba.engine.collective;

import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Schedule;

/** Walks through a call's data segment by segment, and says which packed bytes a schedule's blocks stand for. */
final class Segments {
    /** Bounds the scratch memory of algorithms that work on very many blocks at once. */
    static final long MAX_WIDE_SEGMENT_BYTES = 8 << 20;

    /** In each of two trees, one segment arrives while another leaves. */
    static final int MOST_STRANDS = 4;

    private long totalBytes;
    private long fullBytes;
    private int unitBytes;
    private int parts;
    private boolean segmented;
    private boolean uneven;
    private int index;
    private int stride;
    private long start;
    private long bytes;

    /**
     * Sizes the segments.
     *
     * @param totalBytes the length of the vector, or of the longest block of a row
     * @param ragged whether the blocks of a row differ in length
     * @param unitBytes what must not be cut
     */
    void prepare(Schedule schedule, long totalBytes, boolean ragged, int unitBytes, long stepBytes) {
        this.totalBytes = totalBytes;
        this.unitBytes = unitBytes;
        parts = schedule.parts();
        segmented = schedule.width() > 0;
        uneven = segmented && ragged;
        fullBytes = totalBytes;
        if (segmented && (totalBytes > stepBytes || uneven || schedule.width() > 1)) {
            long room = MAX_WIDE_SEGMENT_BYTES / schedule.width();
            long wanted = parts == 0 && schedule.width() > 1
                    ? Math.min(stepBytes, room)
                    : Math.max(stepBytes, Math.min(stepBytes * parts, room));
            long whole = Math.max(1, wanted / unitBytes) * unitBytes;
            fullBytes = uneven ? whole : Math.min(totalBytes, whole);
        }
    }

    /** {@return how many there are, if that is the same on every rank, otherwise 1} */
    long agreedCount() {
        return uneven || fullBytes == totalBytes ? 1 : Math.ceilDiv(totalBytes, fullBytes);
    }

    /** {@return how many of a vector's segments may be under way at once, which is a power of two} Ranks need not agree on it. */
    int strands(Schedule schedule) {
        int strands = schedule.alternates() ? MOST_STRANDS : 2;
        while (strands > 1
                && (strands >= 2 * agreedCount()
                        || strands * scratchBytes(schedule.scratchBlocks()) > CallData.MOST_POOLED_BYTES)) {
            strands /= 2;
        }
        return strands;
    }

    long scratchBytes(int blocks) {
        return (parts > 1 ? blocks / parts : blocks) * Math.min(fullBytes, totalBytes);
    }

    long totalBytes() {
        return totalBytes;
    }

    /** Shortens a vector of one segment. */
    void cutTo(long length) {
        totalBytes = length;
        fullBytes = length;
        bytes = length;
    }

    void rewind() {
        index = 0;
        stride = 1;
        start = 0;
        bytes = Math.min(fullBytes, totalBytes);
    }

    /** Walks through one in so many of a vector's segments, from that one on. */
    void follow(Segments all, int first, int oneIn) {
        totalBytes = all.totalBytes;
        fullBytes = all.fullBytes;
        unitBytes = all.unitBytes;
        parts = all.parts;
        segmented = true;
        uneven = false;
        index = first;
        stride = oneIn;
        start = first * fullBytes;
        bytes = Math.min(fullBytes, totalBytes - start);
    }

    /** Makes this the last. */
    void skipRest() {
        start = totalBytes;
    }

    /** {@return this segment's number, which wraps round} */
    int index() {
        return index;
    }

    /** {@return false if that was the last} */
    boolean next() {
        index += stride;
        start += stride * fullBytes;
        bytes = Math.min(fullBytes, totalBytes - start);
        return bytes > 0 || (uneven && bytes == 0);
    }

    /** {@return where this segment begins in the vector} */
    long start() {
        return start;
    }

    boolean isVector() {
        return parts > 0;
    }

    /**
     * {@return whether blocks end in different segments} Each then ends with one that is not full, and may be empty, so
     * that its two ends can tell if they disagree.
     */
    boolean isUneven() {
        return uneven;
    }

    boolean isFull(long length) {
        return length == fullBytes;
    }

    /** {@return this segment's bytes of a row's block, which are negative once the block has ended} */
    long partOf(long blockBytes) {
        return segmented ? Math.min(fullBytes, blockBytes - start) : blockBytes;
    }

    /** {@return where blocks of a vector, or of scratch memory, begin in this segment} */
    long offset(Blocks blocks) {
        return boundary(blocks.first());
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
