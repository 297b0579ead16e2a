package dev.verba.engine.collective;

import dev.verba.datatype.Cursor;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Schedule;
import dev.verba.engine.memory.Scratch;
import dev.verba.engine.memory.SlabPool;
import dev.verba.engine.progress.Failure;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The memory of one call: the user's two buffers and the scratch, seen one segment at a time. */
final class CallData {
    static final long MOST_POOLED_BYTES = 16 << 20;

    /** Beyond this, posting a receive is a small part of a message's time. */
    private static final long SHORT_BYTES = 4 << 10;

    final Operand input = new Operand();
    final Operand output = new Operand();
    final Segments segments = new Segments();

    /** Where this rank's share begins in a vector that is scattered. */
    long shareStart;

    private final Cursor copySource = new Cursor();
    private final Cursor copyTarget = new Cursor();
    private final Scratch scratch;
    private long scratchAddress;
    private long scratchBytes;
    /** The input or, if the output could overwrite that, a copy of it. */
    private Operand source = input;

    private Operand target = output;
    private boolean copiesInput;

    /** The data of which this is a strand, or else itself. */
    private CallData whole = this;

    /** How many segments are under way at once, each in scratch memory of its own. */
    int strands;

    /** Whether the program could free any of the memory. */
    boolean leased;

    /** Whether every rank knows that an empty block has no message. */
    boolean skipsEmptyBlocks;

    CallData(SlabPool pool) {
        scratch = new Scratch(pool, MOST_POOLED_BYTES);
    }

    void prepare(Schedule schedule, long vectorBytes, boolean inPlace, int unitBytes, long stepBytes) {
        if (schedule.parts() > 0) {
            segments.prepare(schedule, vectorBytes, false, unitBytes, stepBytes);
        } else {
            long longest = Math.max(input.longestBlockBytes(), output.longestBlockBytes());
            segments.prepare(schedule, longest, input.isRagged() || output.isRagged(), unitBytes, stepBytes);
        }
        scratchBytes = segments.scratchBytes(schedule.scratchBlocks());
        strands = 1;
        copiesInput = !inPlace && input.mayOverlap(output);
        leased = input.isLeased() || output.isLeased();
    }

    /** Lets several segments of a vector be under way at once. */
    void allowStrands(Schedule schedule) {
        strands = segments.strands(schedule);
    }

    private long strandScratchBytes() {
        return Math.ceilDiv(scratchBytes, Long.BYTES) * Long.BYTES;
    }

    /** Becomes that strand of data which has begun. */
    void follow(CallData all, int strand) {
        whole = all;
        source = all.source;
        target = all.output;
        leased = all.leased;
        shareStart = all.shareStart;
        scratchAddress = all.scratchAddress + strand * all.strandScratchBytes();
        segments.follow(all.segments, strand, all.strands);
    }

    boolean isStrand() {
        return !equals(whole);
    }

    void begin() {
        segments.rewind();
        long bytes = strands > 1 ? strands * strandScratchBytes() : scratchBytes;
        scratchAddress = scratch.take(copiesInput ? bytes + input.bytes() : bytes);
        if (copiesInput) {
            source = new Operand();
            source.copy(input, scratchAddress + bytes);
        }
    }

    /** {@return whether the vector or each block is short, and cannot be freed} */
    boolean isShort() {
        return segments.totalBytes() <= SHORT_BYTES && !leased;
    }

    boolean anyCursor(Predicate<Cursor> test) {
        return whole.input.anyCursor(test) || target.anyCursor(test);
    }

    void end() {
        scratch.release();
        if (copiesInput) {
            source = input;
        }
    }

    /** {@return whether the blocks lie apart, so that each needs a message of its own} */
    boolean areScattered(Blocks blocks) {
        return blocks.count() > 1
                && !segments.isVector()
                && blocks.area() != Blocks.Area.SCRATCH
                && operand(blocks).isRagged();
    }

    /** {@return whether the block of a ragged row ended in an earlier segment, or is skipped} */
    boolean hasEnded(Blocks block) {
        return (segments.isUneven() && segments.partOf(operand(block).blockBytes(block.first())) < 0)
                || (skipsEmptyBlocks && operand(block).blockBytes(block.first()) == 0);
    }

    private Operand operand(Blocks blocks) {
        return blocks.area() == Blocks.Area.INPUT ? source : target;
    }

    void open(Cursor cursor, Blocks blocks) {
        if (blocks.area() == Blocks.Area.SCRATCH) {
            cursor.openNative(scratchAddress + segments.offset(blocks), segments.length(blocks));
            return;
        }
        Operand operand = operand(blocks);
        if (segments.isVector()) {
            cursor.openRange(operand.whole(), segments.start() + segments.offset(blocks), segments.length(blocks));
            return;
        }
        long bytes = blocks.count() * segments.partOf(operand.blockBytes(blocks.first()));
        if (blocks.area() == Blocks.Area.STAND_IN) {
            cursor.openNative(scratchAddress, bytes);
        } else {
            operand.open(cursor, blocks.first(), segments.start(), bytes);
        }
    }

    /** {@return null, or why not all was copied} */
    @Nullable
    Failure copy(Blocks from, Blocks into, boolean mayBeShort) {
        if (hasEnded(from)) {
            return null;
        }
        open(copySource, from);
        open(copyTarget, into);
        long bytes = copySource.length();
        long room = copyTarget.length();
        Failure failure = copyOpened(Math.min(bytes, room));
        return bytes == room || (bytes < room && mayBeShort) ? failure : ownBlockUnfit(bytes, room);
    }

    private static Failure ownBlockUnfit(long bytes, long room) {
        return new Failure(
                bytes > room ? Failure.Kind.TRUNCATED : Failure.Kind.TOO_SHORT,
                "The block that this rank sends to itself has " + bytes + " bytes, but the receiving count and datatype"
                        + " allow " + room + ". Each count is for one rank, and both must describe the same data.",
                null);
    }

    /** Copies to the output what this segment of the vector holds of this rank's share. */
    @Nullable
    Failure keepShare(Blocks vector) {
        long first = Math.max(segments.start(), shareStart);
        long end = Math.min(segments.start() + segments.length(vector), shareStart + target.bytes());
        if (first >= end) {
            return null;
        }
        open(copySource, vector);
        copySource.seek(first - segments.start());
        copyTarget.openRange(target.whole(), first - shareStart, end - first);
        return copyOpened(end - first);
    }

    /** Moves this rank's share to the start of the same buffer. Copying runs forwards, so the two may overlap. */
    @Nullable
    Failure moveShare() {
        copySource.openRange(source.whole(), shareStart, output.bytes());
        copyTarget.openRange(output.whole(), 0, output.bytes());
        return copyOpened(output.bytes());
    }

    private @Nullable Failure copyOpened(long bytes) {
        copyTarget.copyFrom(copySource, bytes);
        boolean alive = copySource.isAlive() && copyTarget.isAlive();
        copySource.close();
        copyTarget.close();
        return alive ? null : Failure.BUFFER_CLOSED;
    }

    void close() {
        input.close();
        output.close();
        if (isStrand()) {
            whole = this;
            source = input;
            target = output;
        }
    }
}
