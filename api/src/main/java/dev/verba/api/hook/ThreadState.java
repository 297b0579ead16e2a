package dev.verba.api.hook;

import dev.verba.engine.progress.Interposer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whose code a thread is running. It exists only where there are tools, and only its thread uses it. */
public final class ThreadState {
    private static final ThreadLocal<ThreadState> CURRENT = ThreadLocal.withInitial(ThreadState::new);

    private final List<Runnable> notices = new ArrayList<>();
    private boolean inProgram = true;
    private int depth;
    private @Nullable Interposer escort;

    private @Nullable String enclosing;
    private long enclosures;

    private ThreadState() {}

    public static ThreadState current() {
        return CURRENT.get();
    }

    static void forgetIfIdle() {
        ThreadState state = current();
        if (state.depth == 0 && state.inProgram) {
            CURRENT.remove();
        }
    }

    /** {@return false while it runs a tool or the library, whose own calls tools do not see} */
    public boolean isInProgram() {
        return inProgram;
    }

    /** {@return the earlier value} */
    public boolean setInProgram(boolean value) {
        boolean earlier = inProgram;
        inProgram = value;
        return earlier;
    }

    /** {@return how many of the program's calls are under way} Callbacks make it more than one. */
    public int depth() {
        return depth;
    }

    @Nullable
    Interposer escort() {
        return escort;
    }

    /** {@return the earlier one} It is null except while the library runs the call that it is for. */
    public @Nullable Interposer setEscort(@Nullable Interposer value) {
        Interposer earlier = escort;
        escort = value;
        return earlier;
    }

    /** {@return the name of the method, {@link MadeOfCalls}, that the program is in, or null} */
    public @Nullable String enclosing() {
        return enclosing;
    }

    /** {@return a number that tells this call of that method from the thread's others} */
    public long enclosures() {
        return enclosures;
    }

    public void enclose(@Nullable String method) {
        enclosing = method;
        enclosures += method == null ? 0 : 1;
    }

    public void enterCall() {
        depth++;
        inProgram = false;
    }

    public void leaveCall() {
        depth--;
        inProgram = true;
    }

    /** Keeps news for the tools until the engine's lock has been left. */
    public void defer(Runnable notice) {
        notices.add(notice);
    }

    public int deferredCount() {
        return notices.size();
    }

    /** Runs all but the first so many, which belong to an outer call. A notice may lead to more. */
    public void runDeferred(int kept) {
        if (notices.size() > kept) {
            runBeyond(kept);
        }
    }

    private void runBeyond(int kept) {
        try {
            for (int next = kept; next < notices.size(); next++) {
                notices.get(next).run();
            }
        } finally {
            notices.subList(kept, notices.size()).clear();
        }
    }
}
