package dev.verba.engine.file;

import static dev.verba.datatype.memory.NativeMemory.ALL;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.verba.datatype.Cursor;
import dev.verba.datatype.Primitive;
import dev.verba.datatype.Type;
import dev.verba.datatype.ValueRuns;
import java.lang.foreign.MemorySegment;

/** Passes a buffer through the program's conversions, in pieces that are whole values of one predefined type. */
final class UserConverter implements Representation.Converter {
    private final UserRepresentation representation;
    private final Cursor data;
    private final ValueRuns runs;
    private final long length;
    private final Cursor scratch = new Cursor();

    // The current piece, and how many of its bytes in the file have been passed.
    private Primitive type = Primitive.BYTE;
    private byte[] inMemory = {};
    private byte[] inFile = {};
    private int passed;

    UserConverter(UserRepresentation representation, Cursor data, ValueRuns runs, long length) {
        this.representation = representation;
        this.data = data;
        this.runs = runs;
        this.length = length;
    }

    @Override
    public long length() {
        return length;
    }

    @Override
    public void pack(long toAddress, long bytes) {
        for (long done = 0; done < bytes; ) {
            if (passed == inFile.length) {
                startPiece(bytes - done);
                openScratch().copyFrom(data, inMemory.length);
                UserData.requireAlive(data);
                representation.convert(true, type, inMemory, inFile);
            }
            int part = (int) Math.min(bytes - done, inFile.length - passed);
            MemorySegment.copy(inFile, passed, ALL, JAVA_BYTE, toAddress + done, part);
            passed += part;
            done += part;
        }
    }

    @Override
    public void unpack(long fromAddress, long bytes) {
        for (long done = 0; done < bytes; ) {
            if (passed == inFile.length) {
                startPiece(bytes - done);
            }
            int part = (int) Math.min(bytes - done, inFile.length - passed);
            MemorySegment.copy(ALL, JAVA_BYTE, fromAddress + done, inFile, passed, part);
            passed += part;
            done += part;
            if (passed == inFile.length) {
                representation.convert(false, type, inMemory, inFile);
                data.copyFrom(openScratch(), inMemory.length);
            }
        }
    }

    /** A value that the bytes at hand cut short is a piece of its own, so the end of the file holds back no whole one. */
    private void startPiece(long bytesAtHand) {
        type = runs.peek();
        int valueBytes = representation.bytesOf(type);
        int most = UserRepresentation.PIECE_BYTES / Math.max(valueBytes, type.size());
        int count = runs.take(Math.clamp(bytesAtHand / valueBytes, 1, most));
        inMemory = new byte[count * type.size()];
        inFile = new byte[count * valueBytes];
        passed = 0;
    }

    private Cursor openScratch() {
        // The program's code has run since the last check.
        UserData.requireAlive(data);
        scratch.open(inMemory, inMemory.length, Type.of(Primitive.BYTE).compile(), true);
        return scratch;
    }
}
