package dev.verba.tools.check;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class NoteCodecTest {
    @Test
    void everyKindOfNoteComesBackEqual() {
        DataSignature data = new DataSignature(1L << 40, -7, true, "3 INT");
        CollectiveId id = new CollectiveId(Long.MIN_VALUE, 5);
        PeerSignatures peers = new PeerSignatures(Map.of(-1, data, 4, data));
        Need need = new Need(Need.Kind.RECEIPT, List.of(3, 1), 8, 9, "call", true, "größe", List.of("", "miss"));
        List<Note> notes = List.of(
                new Note.Sent(1, new CheckedEnvelope(16, 2, -1), "world", data, "long ".repeat(500)),
                new Note.Withdrawn(Integer.MAX_VALUE),
                new Note.Arrived(
                        id, new CollectiveArguments("a", "b", "c", 4, 1, 2, 3, "SUM", peers, PeerSignatures.UNKNOWN)),
                new Note.Agreed(id),
                new BlockedRank(
                        6,
                        List.of(new BlockedRank.Wait("MPI_Recv", false, List.of(need))),
                        Map.of(1, 2L),
                        Map.of(3, 4L),
                        Set.of(5L, 1L << 33),
                        Map.of(8L, 9L)),
                new Note.Trial(List.of(new CollectiveId(4, 5)), "late", "never"),
                new Note.Query(7),
                new Note.Answer(7, true),
                new Note.Failure("failed"),
                new Note.Warning("text", "key"),
                new Note.Understood("key"));
        assertEquals(
                Set.of(Note.class.getPermittedSubclasses()),
                notes.stream().map(Note::getClass).collect(Collectors.toSet()));
        for (Note note : notes) {
            assertEquals(note, NoteCodec.decode(NoteCodec.encode(note)));
        }
    }
}
