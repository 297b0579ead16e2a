package dev.verba.engine.onesided;

import dev.verba.datatype.Cursor;
import dev.verba.engine.bootstrap.JobFiles;
import dev.verba.engine.comm.Channel;
import dev.verba.engine.comm.Communicator;
import dev.verba.engine.comm.RankServices;
import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.transport.Link;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes windows. Every member makes the same call, and all succeed or all throw. */
public record Windows(RankServices services, Channel channel) {

    /**
     * Makes one on the program's memory.
     *
     * @param bytes covers this rank's memory
     */
    public Window create(Cursor bytes, int unitBytes) {
        Window.Shape shape = shapeIn(channel.exchange(bytes.length(), unitBytes));
        return new Window(
                services, channel, Flavor.CREATED, shape, new Window.Own(null, MemorySegment.NULL, bytes), null);
    }

    public Window createDynamic() {
        long[] units = new long[channel.size()];
        Arrays.fill(units, 1);
        Window.Own nothing = new Window.Own(null, MemorySegment.NULL, new Cursor());
        return new Window(
                services, channel, Flavor.DYNAMIC, new Window.Shape(new long[units.length], units), nothing, null);
    }

    /** The memory is shared if the ranks already talk through shared memory. */
    public Window allocate(long bytes, int unitBytes, int alignment) {
        Communicator members = channel.members();
        Link toLeader = services.awaitLink(members.group().peer(0));
        boolean near = members.rank() == 0 ? members.size() > 1 : toLeader.sharesMemory();
        long[] said = channel.exchange(bytes, unitBytes, near ? 1 : 0, alignment);
        if (allAgree(said)) {
            try {
                return share(Flavor.ALLOCATED, said, false);
            } catch (Mistake e) { // Every rank has it.
                if (members.rank() == 0) {
                    services.diagnostics()
                            .notice(
                                    "a window of "
                                            + Arrays.stream(shapeIn(said).sizes())
                                                    .sum()
                                            + " bytes does not fit in " + JobFiles.folder()
                                            + ", so it uses private memory and messages, which is slower. Enlarge that file system.");
                }
            }
        }
        return allocateApart(shapeIn(said), alignment);
    }

    /**
     * Makes one in shared memory, whatever the links are.
     *
     * @param mayHaveGaps whether this rank lets each part begin on a page of its own
     */
    public Window allocateShared(long bytes, int unitBytes, int alignment, boolean mayHaveGaps) {
        long[] said = channel.exchange(bytes, unitBytes, mayHaveGaps ? 1 : 0, alignment);
        return share(Flavor.SHARED, said, !allAgree(said));
    }

    private Window share(Flavor flavor, long[] said, boolean contiguous) {
        Window.Shape shape = shapeIn(said);
        Arena arena = newArena(services);
        SharedMapping mapping;
        try {
            mapping = SharedMapping.map(
                    channel, services.bootstrap().jobId(), shape.sizes(), column(said, 3), contiguous, arena);
        } catch (RuntimeException e) {
            close(services, arena);
            throw e;
        }
        Window.Own own = own(arena, mapping.part(channel.rank()));
        return new Window(services, channel, flavor, shape, own, mapping);
    }

    private Window allocateApart(Window.Shape shape, int alignment) {
        Arena arena = newArena(services);
        MemorySegment memory = tryAllocate(arena, shape.sizes()[channel.rank()], alignment);
        long[] failed = channel.exchange(memory == null ? 1 : 0);
        for (int rank = 0; rank < failed.length; rank++) {
            if (failed[rank] != 0) {
                close(services, arena);
                throw new Mistake(
                        ErrorClass.NO_MEM,
                        "Rank " + rank + " could not allocate " + shape.sizes()[rank] + " bytes. Ask for less.");
            }
        }
        return new Window(services, channel, Flavor.ALLOCATED, shape, own(arena, Objects.requireNonNull(memory)), null);
    }

    /** {@return an arena that a guest closes when it leaves, if {@link #close} has not} */
    static Arena newArena(RankServices services) {
        Arena arena = Arena.ofShared();
        services.messenger().leftovers().keep(arena, arena::close);
        return arena;
    }

    static void close(RankServices services, Arena arena) {
        services.messenger().leftovers().forget(arena);
        services.messenger().loans().close(arena);
    }

    static @Nullable MemorySegment tryAllocate(Arena arena, long bytes, int alignment) {
        try {
            return arena.allocate(bytes, alignment);
        } catch (OutOfMemoryError | IllegalArgumentException tooMuch) {
            return null;
        }
    }

    private static Window.Own own(Arena arena, MemorySegment memory) {
        Cursor bytes = new Cursor();
        bytes.open(memory, memory.byteSize(), Reach.bytes().compile(), true);
        return new Window.Own(arena, memory, bytes);
    }

    private Window.Shape shapeIn(long[] said) {
        return new Window.Shape(column(said, 0), column(said, 1));
    }

    private boolean allAgree(long[] said) {
        return Arrays.stream(column(said, 2)).allMatch(vote -> vote != 0);
    }

    private long[] column(long[] said, int index) {
        long[] values = new long[channel.size()];
        Arrays.setAll(values, rank -> said[rank * (said.length / values.length) + index]);
        return values;
    }
}
