package dev.verba.transport.rdma.verbs;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.MemoryLayout;
import java.lang.foreign.StructLayout;
import java.util.ArrayList;
import java.util.List;

/** Lays out a struct as a C compiler does. Each method appends members, named as in C and parted by spaces. */
final class CStruct {
    private final List<MemoryLayout> members = new ArrayList<>();
    private long bytes;
    private long alignment = 1;

    CStruct u8(String names) {
        return add(JAVA_BYTE, names);
    }

    CStruct u16(String names) {
        return add(JAVA_SHORT, names);
    }

    CStruct u32(String names) {
        return add(JAVA_INT, names);
    }

    CStruct u64(String names) {
        return add(JAVA_LONG, names);
    }

    CStruct pointer(String names) {
        return add(ADDRESS, names);
    }

    CStruct array(long length, MemoryLayout element, String name) {
        return add(MemoryLayout.sequenceLayout(length, element), name);
    }

    CStruct add(MemoryLayout layout, String names) {
        for (String name : names.split(" ", -1)) {
            align(layout.byteAlignment());
            members.add(layout.withName(name));
            bytes += layout.byteSize();
        }
        return this;
    }

    /** Leaves room for members that the binding does not use. */
    CStruct skip(long skippedBytes) {
        members.add(MemoryLayout.paddingLayout(skippedBytes));
        bytes += skippedBytes;
        return this;
    }

    StructLayout named(String name) {
        align(alignment);
        return MemoryLayout.structLayout(members.toArray(new MemoryLayout[0])).withName(name);
    }

    private void align(long boundary) {
        alignment = Math.max(alignment, boundary);
        long gap = Math.floorMod(-bytes, boundary);
        if (gap != 0) {
            skip(gap);
        }
    }

    static long offset(StructLayout struct, String member) {
        return struct.byteOffset(MemoryLayout.PathElement.groupElement(member));
    }
}
