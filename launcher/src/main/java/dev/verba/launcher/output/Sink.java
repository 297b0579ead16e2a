package dev.verba.launcher.output;

import java.io.IOException;

/** Where one stream of one rank goes. */
public interface Sink extends AutoCloseable {
    /** Takes whole lines, or else the start of one that is very long or slow to end. May wait. */
    void write(byte[] bytes, int length) throws IOException, InterruptedException;

    /** Says that no more will come. Any thread may call it, and more than once. */
    @Override
    void close();
}
