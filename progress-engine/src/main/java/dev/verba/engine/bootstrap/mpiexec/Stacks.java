package dev.verba.engine.bootstrap.mpiexec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.verba.engine.bootstrap.pmi.PmiMessage;
import java.io.IOException;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;

/** Tells {@code mpiexec} where this rank's threads are, when the job's time is up. */
final class Stacks {
    private Stacks() {}

    static void send(Ticket ticket) throws IOException {
        Map<Thread, StackTraceElement[]> oldestFirst = new TreeMap<>(Comparator.comparingLong(Thread::threadId));
        oldestFirst.putAll(Thread.getAllStackTraces());
        StringBuilder text = new StringBuilder();
        oldestFirst.forEach((thread, frames) -> {
            if (frames.length > 0 && !isHousekeeping(thread) && text.length() < MpiexecLine.MAX_MESSAGE_CHARS) {
                text.append("  \"" + thread.getName() + "\" " + thread.getState() + "\n");
                for (StackTraceElement frame : frames) {
                    text.append("\tat " + frame + "\n");
                }
            }
        });
        if (text.length() > MpiexecLine.MAX_MESSAGE_CHARS) {
            text.replace(MpiexecLine.MAX_MESSAGE_CHARS, text.length(), "...\n");
        }
        String encoded = PmiMessage.encode(text.toString().getBytes(UTF_8));
        MpiexecLine.ask(
                ticket, PmiMessage.command("stacks").with("text", encoded).bytes());
    }

    /** The JVM keeps its own threads in the topmost group, and in one below it. */
    private static boolean isHousekeeping(Thread thread) {
        ThreadGroup group = thread.getThreadGroup();
        return thread.equals(Thread.currentThread())
                || group == null
                || group.getParent() == null
                || "InnocuousThreadGroup".equals(group.getName());
    }
}
