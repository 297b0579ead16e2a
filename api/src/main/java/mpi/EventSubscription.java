package mpi;

import dev.verba.api.hook.MpiCall;
import dev.verba.engine.diagnostics.EventKind;
import dev.verba.engine.diagnostics.EventSource;
import dev.verba.engine.os.Uninterruptibly;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A listener's place with {@link ToolInfo#subscribe}. The listener runs on a thread of its own, gets the events in their
 * order, and may call MPI. The library never waits for it: while 65,536 events are queued, further ones are dropped.
 */
public final class EventSubscription implements AutoCloseable {
    private static final int MOST_QUEUED = 1 << 16;
    private static final Duration IDLE_THREADS_LIFE = Duration.ofSeconds(1);

    private final LocalRank rank;
    private final EventKind kind;
    private final EventSource source;
    private final Consumer<ToolInfo.Event> listener;
    private final Consumer<List<Object>> inlet = this::queue;
    private final LongAdder dropped = new LongAdder();
    private final ThreadPoolExecutor delivery = new ThreadPoolExecutor(
            1,
            1,
            IDLE_THREADS_LIFE.toMillis(),
            TimeUnit.MILLISECONDS,
            new LinkedBlockingQueue<>(MOST_QUEUED),
            Thread.ofPlatform().name("verba-events").daemon().factory(),
            (_, _) -> dropped.increment());
    private volatile @Nullable Thread delivering;

    EventSubscription(LocalRank rank, EventKind kind, Consumer<ToolInfo.Event> listener) {
        this.rank = rank;
        this.kind = kind;
        this.listener = listener;
        delivery.allowCoreThreadTimeOut(true);
        source = rank.engine.diagnostics().events(kind);
        source.add(inlet);
    }

    private void queue(List<Object> values) {
        double time = rank.seconds();
        delivery.execute(() -> {
            Map<String, Object> fields = new LinkedHashMap<>();
            for (int i = 0; i < values.size(); i++) {
                fields.put(kind.fields.get(i), values.get(i));
            }
            delivering = Thread.currentThread();
            listener.accept(new ToolInfo.Event(ToolInfo.nameOf(kind), time, Collections.unmodifiableMap(fields)));
        });
    }

    /** {@return how many events the listener has missed by being too slow} */
    public long dropped() {
        return dropped.sum();
    }

    /** Ends it, also after Finalize. Unless the listener itself calls this, it returns once that has had all that was queued. */
    @Override
    @MpiCall("MPI_T_event_handle_free")
    public void close() {
        source.remove(inlet);
        delivery.shutdown();
        if (!Thread.currentThread().equals(delivering)) {
            Uninterruptibly.run(delivery::close);
        }
    }
}
