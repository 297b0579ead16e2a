package dev.verba.engine.group;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** Writes a group as compactly as it is kept. */
final class GroupCodec {
    private static final int RUNS = 0;
    private static final int BITMAP = 1;
    private static final int LIST = 2;

    private GroupCodec() {}

    static void write(ProcessGroup group, DataOutput out) throws IOException {
        if (group instanceof BitmapGroup bitmap) {
            long[] words = bitmap.words();
            out.writeByte(BITMAP);
            out.writeInt(words.length);
            for (long word : words) {
                out.writeLong(word);
            }
            out.writeInt(group.peer(0));
        } else if (group instanceof ListGroup) {
            out.writeByte(LIST);
            out.writeInt(group.size());
            for (int rank = 0; rank < group.size(); rank++) {
                out.writeInt(group.peer(rank));
            }
        } else {
            out.writeByte(RUNS);
            out.writeInt(group.runs().size());
            for (StridedRun run : group.runs()) {
                out.writeInt(run.first());
                out.writeInt(run.stride());
                out.writeInt(run.length());
                out.writeInt(run.blocks());
                out.writeInt(run.blockStride());
            }
        }
    }

    static ProcessGroup read(DataInput in) throws IOException {
        int form = in.readByte();
        int count = in.readInt();
        if (form == BITMAP) {
            long[] words = new long[count];
            for (int i = 0; i < count; i++) {
                words[i] = in.readLong();
            }
            return new BitmapGroup(in.readInt(), words);
        }
        GroupBuilder builder = new GroupBuilder();
        for (int i = 0; i < count; i++) {
            if (form == LIST) {
                builder.add(in.readInt());
            } else {
                builder.add(new StridedRun(in.readInt(), in.readInt(), in.readInt(), in.readInt(), in.readInt()));
            }
        }
        return builder.build();
    }
}
