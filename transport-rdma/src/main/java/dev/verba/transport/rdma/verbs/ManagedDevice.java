package dev.verba.transport.rdma.verbs;

import dev.verba.datatype.memory.NativeMemory;
import java.lang.foreign.Arena;
import org.jspecify.annotations.Nullable;

/** A {@code struct ibv_context} that librdmacm has opened, and keeps open. */
public final class ManagedDevice {
    /** The most that the device allows a queue: requests, scatter entries in each, and completions. */
    public record Limits(int requests, int entries, int completions) {}

    private final SharedLibrary library;
    private final StructView context;

    ManagedDevice(SharedLibrary library, long address) {
        this.library = library;
        context = new StructView(Structs.CONTEXT, address);
    }

    public String name() {
        return NativeMemory.ALL.getString(new StructView(Structs.DEVICE, context.get("device")).addressOf("name"));
    }

    /** {@return the file descriptor for commands, which tells devices apart} */
    public int commandDescriptor() {
        return context.getInt("cmd_fd");
    }

    public int completionVectors() {
        return context.getInt("num_comp_vectors");
    }

    public Limits limits() throws VerbsException {
        try (Arena arena = Arena.ofConfined()) {
            StructView attr = StructView.allocate(Structs.DEVICE_ATTR, arena);
            library.check("ibv_query_device", context.address(), attr.address());
            return new Limits(attr.getInt("max_qp_wr"), attr.getInt("max_sge"), attr.getInt("max_cqe"));
        }
    }

    public ProtectionDomain allocateDomain() throws VerbsException {
        return new NativeDomain(library, context);
    }

    public CompletionChannel createCompletionChannel() throws VerbsException {
        return new CompletionChannel(library, context);
    }

    public ManagedCompletionQueue createCompletionQueue(int entries, @Nullable CompletionChannel channel, int vector)
            throws VerbsException {
        long queue = library.create(
                "ibv_create_cq", context.address(), entries, 0, channel == null ? 0 : channel.address(), vector);
        return new ManagedCompletionQueue(library, context, queue);
    }

    /** {@return the kernel's number for a domain of a real device} */
    public static int handleOf(ProtectionDomain domain) {
        return new StructView(Structs.PD, ((NativeDomain) domain).address()).getInt("handle");
    }

    /** {@return the kernel's number for a region of a real device} */
    public static int handleOf(MemoryRegion region) {
        return new StructView(Structs.MR, ((NativeDomain.Region) region).region()).getInt("handle");
    }
}
