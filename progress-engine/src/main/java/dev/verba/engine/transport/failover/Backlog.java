package dev.verba.engine.transport.failover;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.verba.datatype.memory.NativeMemory;
import dev.verba.engine.transport.Link;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.UnaryOperator;

/** Copies of frames that wait for a link. Nothing new is sent while any does, so there are no more than one link can hold. */
final class Backlog {
    private final ArrayDeque<MemorySegment> frames = new ArrayDeque<>();

    boolean isEmpty() {
        return frames.isEmpty();
    }

    void add(MemorySegment frame) {
        frames.addLast(frame);
    }

    /** Puts frames that were sent in vain before those that have not been sent. */
    void putBack(List<byte[]> earlier) {
        earlier.reversed().forEach(frame -> frames.addFirst(MemorySegment.ofArray(frame)));
    }

    void replaceAll(UnaryOperator<MemorySegment> change) {
        for (int left = frames.size(); left > 0; left--) {
            frames.addLast(change.apply(frames.removeFirst()));
        }
    }

    /** {@return how many frames it sent} Only a tunnel's can be too long for the link, and those may be cut anywhere. */
    int sendOn(Link link) {
        int sent = 0;
        for (; !frames.isEmpty(); sent++) {
            MemorySegment frame = frames.getFirst();
            int bytes = (int) Math.min(frame.byteSize(), link.limits().maxFrameBytes());
            long address = link.claim(bytes);
            if (address == Link.FULL) {
                break;
            }
            MemorySegment.copy(frame, JAVA_BYTE, 0, NativeMemory.ALL, JAVA_BYTE, address, bytes);
            link.commit();
            frames.removeFirst();
            if (bytes < frame.byteSize()) {
                frames.addFirst(frame.asSlice(bytes));
            }
        }
        return sent;
    }
}
