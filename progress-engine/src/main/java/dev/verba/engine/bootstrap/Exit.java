package dev.verba.engine.bootstrap;

/** The last steps of a process that ends its job. */
public final class Exit {
    private Exit() {}

    /** {@return the eight bits that the system keeps of a status, or 1 where those would turn a failure into 0} */
    public static int status(int requested) {
        int kept = requested & 0xFF;
        return kept == 0 && requested != 0 ? 1 : kept;
    }

    public static void flush() {
        System.out.flush();
        System.err.flush();
    }

    public static void print(String message) {
        flush();
        System.err.println(message.stripTrailing());
        System.err.flush();
    }

    /** Skips shutdown hooks: one that calls Finalize would wait for ranks that are gone. */
    public static void halt(int status) {
        Runtime.getRuntime().halt(status(status));
    }
}
