package dev.verba.datatype.storage;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

class SliceParentsTest {
    @Test
    void slicingAgainAddsNothing() {
        ByteBuffer parent = ByteBuffer.allocateDirect(1000);
        int before = SliceParents.entries();
        for (int offset = 0; offset <= 1000; offset++) {
            SliceParents.record(parent.slice(offset, 1000 - offset), offset);
        }
        assertTrue(SliceParents.entries() <= before + 1);
    }

    // These addresses lie in the first page, where no real buffer does.
    @Test
    void reusedAddressesForgetTheirFormerOwner() {
        SliceParents.record(1, 100, 200);
        SliceParents.record(1, 200, 300);
        assertEquals(0, SliceParents.bytesBefore(1, 200, false));
        assertEquals(100, SliceParents.bytesBefore(1, 200, true));
        assertEquals(0, SliceParents.bytesBefore(1, 300, false));
        assertEquals(0, SliceParents.bytesBefore(2, 150, false));

        int before = SliceParents.entries();
        SliceParents.record(2, 140, 260);
        assertEquals(before - 1, SliceParents.entries());
        assertEquals(10, SliceParents.bytesBefore(2, 150, false));
        assertEquals(0, SliceParents.bytesBefore(1, 120, false));
    }
}
