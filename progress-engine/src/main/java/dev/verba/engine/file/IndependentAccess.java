package dev.verba.engine.file;

import dev.verba.datatype.Cursor;

/**
 * Moves one rank's data to or from the file by itself, a bounded piece at a time. Long runs go one by one. Fine ones are
 * sieved: the piece is moved together with its holes.
 */
final class IndependentAccess {
    static final long PIECE_BYTES = 4 << 20;

    private final Store store;
    private final Workspace workspace;
    private final UserData data;
    private final boolean writing;
    private final boolean ascending;
    private Stretch rest;

    IndependentAccess(Store store, Workspace workspace, UserData data, Stretch stretch, boolean writing) {
        this.store = store;
        this.workspace = workspace;
        this.data = data;
        this.writing = writing;
        ascending = stretch.isAscending();
        rest = stretch;
    }

    boolean isDone() {
        return rest.isEmpty();
    }

    /** Moves all of it under one lock, so that no other atomic access sees a part. */
    void moveAtomically() {
        if (!isDone()) {
            store.locking(writing, lockOffset(rest), lockBytes(rest), () -> {
                while (!isDone()) {
                    movePiece();
                }
            });
        }
    }

    void movePiece() {
        try (workspace) {
            Stretch piece = rest.first(PIECE_BYTES);
            boolean sieve = false;
            if (ascending && (!writing || store.sievesWrites())) {
                piece = piece.before(piece.firstOffset() + PIECE_BYTES);
                sieve = piece.isFine();
            }
            long moved = piece.bytes();
            if (writing) {
                write(piece, sieve);
            } else {
                moved = sieve ? readSieving(piece) : readRuns(piece);
            }
            rest = moved < piece.bytes() ? rest.first(0) : rest.after(moved);
        }
    }

    private void write(Stretch piece, boolean sieve) {
        long packed = nextPacked(piece.bytes());
        if (sieve) {
            long offset = piece.firstOffset();
            long span = piece.endOffset() - offset;
            long copy = workspace.take(span);
            store.locking(true, offset, span, () -> {
                store.readPadded(copy, span, offset);
                piece.open(new Cursor(), copy, offset).unpack(packed, piece.bytes());
                store.write(copy, span, offset);
            });
        } else {
            store.writing(
                    lockOffset(piece),
                    lockBytes(piece),
                    () -> piece.forEachRun((offset, bytes, done) -> {
                        store.write(packed + done, bytes, offset);
                        return true;
                    }));
        }
    }

    /** {@return where the user's next bytes lie side by side} */
    private long nextPacked(long bytes) {
        long address = data.address();
        if (address != 0) {
            data.skip(bytes);
            return address;
        }
        address = workspace.take(bytes);
        data.pack(address, bytes);
        return address;
    }

    private long readSieving(Stretch piece) {
        long offset = piece.firstOffset();
        long span = piece.endOffset() - offset;
        long copy = workspace.take(span);
        Stretch present = piece.before(offset + store.read(copy, span, offset));
        long packed = workspace.take(present.bytes());
        present.open(new Cursor(), copy, offset).pack(packed, present.bytes());
        data.unpack(packed, present.bytes());
        return present.bytes();
    }

    private long readRuns(Stretch piece) {
        long inPlace = data.address();
        long packed = inPlace != 0 ? inPlace : workspace.take(piece.bytes());
        long[] moved = {0};
        piece.forEachRun((offset, bytes, done) -> {
            moved[0] = done + store.read(packed + done, bytes, offset);
            return moved[0] == done + bytes;
        });
        if (inPlace != 0) {
            data.skip(moved[0]);
        } else {
            data.unpack(packed, moved[0]);
        }
        return moved[0];
    }

    private long lockOffset(Stretch stretch) {
        return ascending ? stretch.firstOffset() : 0;
    }

    private long lockBytes(Stretch stretch) {
        return ascending ? stretch.endOffset() - stretch.firstOffset() : Descriptor.TO_THE_END;
    }
}
