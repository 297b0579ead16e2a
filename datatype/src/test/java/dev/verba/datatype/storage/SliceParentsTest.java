package dev.verba.datatype.storage;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SliceParentsTest {
    @Test
    void forgetsDroppedSlicesAndKeepsLiveOnes() {
        ByteBuffer parent = ByteBuffer.allocateDirect(64);
        List<ByteBuffer> kept = new ArrayList<>();
        for (int round = 1; round <= 10; round++) {
            ByteBuffer slice = parent;
            for (int i = 0; i < 10_000; i++) {
                slice = parent.slice(round, 1);
                SliceParents.record(slice, parent, round);
            }
            kept.add(slice);
            System.gc();
        }
        assertTrue(SliceParents.entries() < 50_000, SliceParents.entries() + " entries");
        for (int i = 0; i < kept.size(); i++) {
            assertEquals(i + 1, SliceParents.of(kept.get(i)).bytesBefore);
        }
    }
}
