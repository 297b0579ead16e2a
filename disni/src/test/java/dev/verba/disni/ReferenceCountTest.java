package dev.verba.disni;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReferenceCountTest {
    private final List<String> released = new ArrayList<>();

    private ReferenceCount make(String kind, ReferenceCount... parents) throws Exception {
        return ReferenceCount.makeChild(
                List.of(parents), () -> new ReferenceCount(kind, () -> released.add(kind), List.of(parents)));
    }

    @Test
    void aParentIsReleasedAfterItsChildren() throws Exception {
        ReferenceCount channel = make("channel");
        ReferenceCount queue = make("queue", channel);
        ReferenceCount pair = make("pair", queue, queue);
        channel.destroy();
        queue.destroy();
        assertEquals(List.of(), released);
        pair.destroy();
        assertEquals(List.of("pair", "queue", "channel"), released);
        assertThrows(IOException.class, pair::destroy);
        assertEquals(3, released.size());
    }

    @Test
    void aChildThatIsNotMadeHoldsNothing() throws Exception {
        ReferenceCount domain = make("domain");
        ReferenceCount queue = make("queue");
        queue.destroy();
        assertEquals(
                "The queue is closed.",
                assertThrows(IOException.class, () -> make("pair", domain, queue))
                        .getMessage());
        assertThrows(
                IOException.class,
                () -> ReferenceCount.makeChild(List.of(domain), () -> {
                    throw new IOException("refused");
                }));
        domain.destroy();
        assertEquals(List.of("queue", "domain"), released);
    }
}
