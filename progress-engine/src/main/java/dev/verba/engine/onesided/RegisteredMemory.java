package dev.verba.engine.onesided;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.comm.RankServices;
import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.memory.Registration;
import dev.verba.engine.transport.DirectAccess;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Off-heap memory that stays registered with the network card, if there is one with room, until it is freed. */
public final class RegisteredMemory {
    private final Arena arena;
    private final RankServices services;
    private final MemorySegment segment;
    private final List<Registration> registrations = new ArrayList<>();

    public RegisteredMemory(RankServices services, long bytes, int alignment) {
        this.services = services;
        arena = Windows.newArena(services);
        MemorySegment memory = Windows.tryAllocate(arena, bytes, alignment);
        if (memory == null) {
            Windows.close(services, arena);
            throw new Mistake(ErrorClass.NO_MEM, "There is no room for " + bytes + " bytes. Ask for less.");
        }
        segment = memory;
        DirectAccess direct = services.awaitLink(farPeer(services.bootstrap())).directAccess();
        if (direct != null && direct.isOneSided() && bytes >= direct.minBytes()) {
            // A transfer uses a registration with exactly the rights that it needs, so there is one for each way.
            for (boolean writable : new boolean[] {true, false}) {
                Registration registration = direct.register(memory.address(), bytes, memory.scope(), writable);
                if (registration != null) {
                    registrations.add(registration);
                }
            }
        }
    }

    /** {@return the next rank on another host, or else simply the next} The card is reached through a link. */
    private static int farPeer(Bootstrap job) {
        int[] near = job.hostRanks();
        int peer = (job.rank() + 1) % job.size();
        while (near.length < job.size() && Arrays.binarySearch(near, peer) >= 0) {
            peer = (peer + 1) % job.size();
        }
        return peer;
    }

    public MemorySegment segment() {
        return segment;
    }

    public void free() {
        Windows.close(services, arena);
        registrations.forEach(Registration::release);
        registrations.clear();
    }
}
