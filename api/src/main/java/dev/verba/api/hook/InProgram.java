package dev.verba.api.hook;

/** While it is open, the thread runs a callback of the program's, whose MPI calls tools see. */
public final class InProgram implements AutoCloseable {
    private final ThreadState state = ThreadState.current();
    private final boolean before = state.setInProgram(true);

    @Override
    public void close() {
        state.setInProgram(before);
    }
}
