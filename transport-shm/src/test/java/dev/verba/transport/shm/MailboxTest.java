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

class MailboxTest {
    @Test
    void theFileIsPrivateAndOnlyItsTokenOpensIt(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("mailbox");
        try (Arena arena = Arena.ofShared()) {
            Mailbox own = Mailbox.create(file, 3, 77, arena);
            assertEquals("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
            assertThrows(IOException.class, () -> Mailbox.open(file, 3, 78, arena));
            assertThrows(IOException.class, () -> Mailbox.open(file, 4, 77, arena));
            Mailbox visitor = Mailbox.open(file, 3, 77, arena);
            visitor.signIn(2);
            assertTrue(own.hasSignedIn(2) && !own.hasSignedIn(1));
            assertEquals(0, visitor.takeLane());
            assertEquals(1, own.takeLane());
            assertEquals(Mailbox.NO_LANE, visitor.takeLane());
        }
    }

    @Test
    void aMailboxDoesNotGrowWithTheHost() {
        assertTrue(Mailbox.bytes(4096) - Mailbox.bytes(1 + Mailbox.MAX_LANES) <= 4096);
    }
}
