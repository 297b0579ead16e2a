package dev.verba.engine.file;

import dev.verba.datatype.Cursor;
import dev.verba.engine.file.Disk.Manner;
import dev.verba.engine.memory.Scratch;

/**
 * Moves one rank's data to or from the file by itself, a bounded piece at a time. Long runs go one by one. Fine ones are
 * sieved: the piece is moved together with its holes. A piece is packed and unpacked inside the engine, and moved by a
 * {@link Disk} task. An atomic access holds one lock from its first piece to its last.
 */
final class IndependentAccess {
    static final long PIECE_BYTES = 4 << 20;

    private final FileOperation operation;
    private final ParallelFile file;
    private final Store store;
    private final Scratch scratch;
    private final UserData data;
    private final boolean writing;
    private final boolean ascending;
    private final boolean atomic;
    private final Runnable next;
    private Stretch rest;
    private boolean holdsLock;

    // The current piece: how it is moved, where its bytes lie side by side, where it lies with its holes if it is
    // sieved,
    // and how much of it the file had.
    private Stretch piece;
    private Manner manner = Manner.LONG;
    private long packed;
    private boolean inPlace;
    private long copy;
    private long moved;

    IndependentAccess(FileOperation operation, UserData data, Stretch stretch, boolean writing, Runnable next) {
        this.operation = operation;
        this.file = operation.file;
        this.store = file.store();
        this.scratch = file.newScratch();
        this.data = data;
        this.writing = writing;
        this.next = next;
        atomic = file.isAtomic();
        ascending = stretch.isAscending();
        rest = stretch;
        piece = stretch.first(0);
    }

    void run() {
        if (rest.isEmpty()) {
            operation.then(next);
            return;
        }
        file.traffic.awaitRoom(operation);
        operation.then(() -> {
            operation.onFirstTry = true;
            movePiece();
        });
    }

    private void movePiece() {
        operation.attempt(this::prepare);
        operation.onDisk(manner, this::transfer, () -> {
            operation.attempt(this::deliver);
            scratch.release();
            if (operation.error == null && !rest.isEmpty()) {
                operation.afterPoll(this::movePiece);
            } else if (holdsLock) {
                operation.alwaysOnDisk(store.quick(), Disk.lockless(this::unlock), this::end);
            } else {
                end();
            }
        });
    }

    private void end() {
        operation.onFirstTry = false;
        file.traffic.accessEnded();
        operation.then(next);
    }

    private void prepare() {
        piece = rest.first(PIECE_BYTES);
        boolean sieve = false;
        manner = Manner.LONG;
        if (ascending) {
            boolean maySieve = !writing || file.sievesWrites();
            piece = maySieve ? piece.before(piece.firstOffset() + PIECE_BYTES) : piece;
            boolean fine = piece.isFine();
            sieve = maySieve && fine;
            manner = fine && !sieve ? Manner.LONG : store.mannerFor(span(piece));
        }
        copy = sieve ? scratch.take(span(piece)) : 0;
        packed = data.address();
        inPlace = packed != 0;
        if (!inPlace) {
            packed = scratch.take(piece.bytes());
            if (writing) {
                data.pack(packed, piece.bytes());
            }
        }
    }

    private void deliver() {
        if (inPlace) {
            data.skip(moved);
        } else if (!writing) {
            data.unpack(packed, moved);
        }
        rest = moved < piece.bytes() ? rest.first(0) : rest.after(moved);
    }

    /** The disk's task. */
    private boolean transfer() {
        if (!holdsLock && (writing || atomic)) {
            Stretch range = atomic ? rest : piece;
            boolean exclusive = writing && (atomic || copy != 0);
            holdsLock = ascending
                    ? store.tryLock(exclusive, range.firstOffset(), span(range))
                    : store.tryLock(exclusive, 0, Store.ALL_BYTES);
            if (!holdsLock) {
                return false;
            }
        }
        boolean keepLock = false;
        try {
            moved = writing ? write() : read();
            keepLock = atomic && moved == piece.bytes() && moved < rest.bytes();
        } finally {
            if (holdsLock && !keepLock) {
                unlock();
            }
        }
        return true;
    }

    private void unlock() {
        holdsLock = false;
        store.unlock();
    }

    private long write() {
        if (copy != 0) {
            long offset = piece.firstOffset();
            store.readPadded(copy, span(piece), offset);
            piece.open(new Cursor(), copy, offset).unpack(packed, piece.bytes());
            store.write(copy, span(piece), offset);
        } else {
            piece.forEachRun((offset, bytes, done) -> {
                store.write(packed + done, bytes, offset);
                return true;
            });
        }
        return piece.bytes();
    }

    private long read() {
        if (copy != 0) {
            long offset = piece.firstOffset();
            Stretch present = piece.before(offset + store.read(copy, span(piece), offset));
            present.open(new Cursor(), copy, offset).pack(packed, present.bytes());
            return present.bytes();
        }
        long[] got = {0};
        piece.forEachRun((offset, bytes, done) -> {
            got[0] = done + store.read(packed + done, bytes, offset);
            return got[0] == done + bytes;
        });
        return got[0];
    }

    private static long span(Stretch stretch) {
        return stretch.endOffset() - stretch.firstOffset();
    }
}
