package dev.verba.transport.shm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShmSegmentTest {
    @Test
    void theFileIsPrivateAndOnlyItsTokenOpensIt(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("mailbox");
        try (Arena arena = Arena.ofShared()) {
            ShmSegment own = ShmSegment.create(file, 3, 77, arena);
            assertEquals("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
            assertThrows(IOException.class, () -> ShmSegment.open(file, 3, 78, arena));
            assertThrows(IOException.class, () -> ShmSegment.open(file, 4, 77, arena));
            ShmSegment visitor = ShmSegment.open(file, 3, 77, arena);
            visitor.markMapped(2);
            assertTrue(own.isMappedBy(2) && !own.isMappedBy(1));
            assertEquals(0, visitor.takeLane());
            assertEquals(1, own.takeLane());
            assertEquals(ShmSegment.NO_LANE, visitor.takeLane());
        }
    }

    @Test
    void aMailboxDoesNotGrowWithTheHost() {
        assertTrue(ShmSegment.bytes(4096) - ShmSegment.bytes(1 + ShmSegment.MAX_LANES) <= 4096);
    }
}
