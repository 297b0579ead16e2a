package dev.verba.disni;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LifetimeTest {
    private final List<String> released = new ArrayList<>();

    private Lifetime make(String kind, Lifetime... parents) throws Exception {
        return Lifetime.makeChild(
                List.of(parents), () -> new Lifetime(kind, () -> released.add(kind), List.of(parents)));
    }

    @Test
    void aParentIsReleasedAfterItsChildren() throws Exception {
        Lifetime channel = make("channel");
        Lifetime queue = make("queue", channel);
        Lifetime pair = make("pair", queue, queue);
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
        Lifetime domain = make("domain");
        Lifetime queue = make("queue");
        queue.destroy();
        assertEquals(
                "The queue is closed.",
                assertThrows(IOException.class, () -> make("pair", domain, queue))
                        .getMessage());
        assertThrows(
                IOException.class,
                () -> Lifetime.makeChild(List.of(domain), () -> {
                    throw new IOException("refused");
                }));
        domain.destroy();
        assertEquals(List.of("queue", "domain"), released);
    }
}
