package dev.verba.transport.shm;

import dev.verba.datatype.memory.UserMemory;
import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.diagnostics.Counter;
import dev.verba.engine.memory.Registration;
import dev.verba.engine.os.Errno;
import dev.verba.engine.os.Platform;
import dev.verba.engine.transport.DirectAccess;
import dev.verba.engine.transport.LinkFailure;
import dev.verba.engine.transport.TransportContext;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Has the kernel copy between this rank's buffers and one peer's. Each end copies half, so two cores share the work. */
final class SingleCopy implements DirectAccess {

    private final ShmAddress peer;
    private final Arena arena;
    private final Consumer<LinkFailure> onFailure;
    private final long minBytes;
    private final Counter copies;
    private final TransportContext context;
    private final @Nullable RobustLifeSigns lifeSigns;
    private boolean tried;
    private @Nullable CrossMemoryAttach memory;

    SingleCopy(
            ShmAddress peer,
            Arena arena,
            TransportContext context,
            @Nullable RobustLifeSigns lifeSigns,
            Consumer<LinkFailure> onFailure) {
        this.peer = peer;
        this.arena = arena;
        this.context = context;
        this.lifeSigns = lifeSigns;
        this.onFailure = onFailure;
        this.minBytes = context.params().get(ShmProvider.SINGLE_COPY_MIN);
        this.copies = context.diagnostics().counter("shm_single_copies");
    }

    @Override
    public long minBytes() {
        return minBytes;
    }

    @Override
    public long bytesToRead(long messageBytes) {
        return messageBytes - (messageBytes / 2 & -Platform.PAGE_BYTES);
    }

    /** Nothing needs registering, but this is where an end that may not reach its peer says so. */
    @Override
    public @Nullable Registration register(long address, long bytes, MemorySegment.Scope scope, boolean writable) {
        return reach() == null ? null : Registration.NONE;
    }

    @Override
    public @Nullable Registration register(UserMemory data, long bytes, boolean writable) {
        return reach() == null ? null : Registration.NONE;
    }

    /** Reading the peer's token proves both the permission and that its process id means the same process here. */
    private @Nullable CrossMemoryAttach reach() {
        if (!tried) {
            tried = true;
            CrossMemoryAttach candidate = new CrossMemoryAttach(arena);
            MemorySegment token = arena.allocate(ValueLayout.JAVA_LONG);
            if (candidate.copy(true, peer.pid(), token.address(), peer.tokenAddress(), Long.BYTES) == 0
                    && token.get(ValueLayout.JAVA_LONG, 0) == peer.token()) {
                memory = candidate;
            } else {
                reportRefusal();
            }
        }
        return memory;
    }

    /** One line for each host, and only where its owner could change it. Containers often forbid the call outright. */
    private void reportRefusal() {
        Counter refusals = context.diagnostics().counter("shm_single_copy_refusals");
        refusals.increment();
        Bootstrap job = context.bootstrap();
        String scope = Yama.scope();
        if (refusals.value() == 1 && job.rank() == job.hostRanks()[0] && !scope.equals("0")) {
            context.diagnostics()
                    .notice("The kernel will not copy between ranks of this host (kernel.yama.ptrace_scope is " + scope
                            + "), so long off-heap messages are copied twice. --mca " + ShmProvider.SINGLE_COPY.name()
                            + " false silences this.");
        }
    }

    @Override
    public boolean tryRead(Registration local, long address, long key, long peerAddress, long bytes, Completion done) {
        return copy(true, address, peerAddress, bytes, done);
    }

    @Override
    public boolean tryWrite(Registration local, long address, long key, long peerAddress, long bytes, Completion done) {
        return copy(false, address, peerAddress, bytes, done);
    }

    private boolean copy(boolean read, long address, long peerAddress, long bytes, Completion done) {
        if (memory == null) {
            throw new IllegalStateException("the memory is not registered");
        }
        RobustLifeSigns signs = read ? null : lifeSigns;
        if (signs != null) {
            signs.noteWriting(true);
        }
        int errno = memory.copy(read, peer.pid(), address, peerAddress, bytes);
        if (signs != null) {
            signs.noteWriting(false);
        }
        if (errno == 0) {
            copies.increment();
            done.transferred();
        } else if (errno == Errno.ESRCH) {
            onFailure.accept(new LinkFailure(true, "its process is gone"));
        } else {
            onFailure.accept(new LinkFailure(
                    false,
                    "the kernel could not copy " + bytes + " bytes between the two ranks' buffers (errno " + errno
                            + "). If neither buffer was freed under the operation, use --mca "
                            + ShmProvider.SINGLE_COPY.name() + " false."));
        }
        return true;
    }
}
