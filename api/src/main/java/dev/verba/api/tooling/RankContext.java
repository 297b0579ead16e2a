package dev.verba.api.tooling;

import dev.verba.api.hook.ToolParams;
import dev.verba.api.hook.ToolThread;
import dev.verba.engine.Engine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import mpi.Intracomm;
import mpi.tool.Inspector;
import mpi.tool.ToolContext;

/** What one tool is given. */
record RankContext(Engine engine, Intracomm world, Inspector inspector) implements ToolContext {
    @Override
    public int rank() {
        return engine.bootstrap().rank();
    }

    @Override
    public int size() {
        return engine.bootstrap().size();
    }

    @Override
    public Path folder() {
        Path folder = Path.of(engine.params().get(ToolParams.FOLDER)).toAbsolutePath();
        try {
            return Files.createDirectories(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "The folder " + folder + " cannot be made (" + e + "). Name another in " + ToolParams.FOLDER.name()
                            + ".",
                    e);
        }
    }

    @Override
    public Thread startThread(String name, Runnable task) {
        Thread thread = new ToolThread(name, task);
        thread.start();
        return thread;
    }

    @Override
    public void abort(int status, String message) {
        engine.abort(status, message);
    }
}
