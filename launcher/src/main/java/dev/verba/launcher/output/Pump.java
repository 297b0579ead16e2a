package dev.verba.launcher.output;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Copies one stream of one rank to a {@link Sink} through a fixed buffer, in whole lines where it can. */
public final class Pump implements Runnable {
    private static final int BUFFER_BYTES = 64 << 10;

    /** How long the rest of a line may take before its start is shown, in case that is a prompt. */
    private static final int PROMPT_DELAY_MILLIS = 100;

    /** How long to wait on a pipe that stays open after the job, held by some process that escaped from it. */
    private static final Duration SILENCE = Duration.ofSeconds(2);

    private final InputStream in;
    private final BooleanSupplier rankIsAlive;
    private final Sink out;
    private final Consumer<IOException> onFailure;
    private final Thread thread = new Thread(this, "verba-output");
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private int length;
    private int heldMillis;

    /** Goes up before and after each read, so it is odd, and stays the same, while the pump waits for bytes. */
    private volatile long readEdges;

    private long readEdgesSeen;

    private Pump(InputStream in, BooleanSupplier rankIsAlive, Sink out, Consumer<IOException> onFailure) {
        this.in = in;
        this.rankIsAlive = rankIsAlive;
        this.out = out;
        this.onFailure = onFailure;
    }

    public static Pump start(InputStream in, BooleanSupplier rankIsAlive, Sink out, Consumer<IOException> onFailure) {
        Pump pump = new Pump(in, rankIsAlive, out, onFailure);
        pump.thread.setDaemon(true);
        pump.thread.start();
        return pump;
    }

    /** Waits until all that these pumps' ranks, which have exited, wrote is passed on, however slow our reader is. */
    public static void finish(List<Pump> pumps) throws InterruptedException {
        List<Pump> busy = new ArrayList<>(pumps);
        while (!busy.isEmpty()) {
            long deadline = System.nanoTime() + SILENCE.toNanos();
            for (Pump pump : busy) {
                pump.readEdgesSeen = pump.readEdges;
            }
            for (Pump pump : busy) {
                pump.thread.join(Duration.ofNanos(deadline - System.nanoTime()));
            }
            busy.removeIf(Pump::isDone);
        }
    }

    public boolean hasEnded() {
        return !thread.isAlive();
    }

    private boolean isDone() {
        boolean silent = readEdgesSeen % 2 == 1 && readEdgesSeen == readEdges;
        if (silent) {
            out.close();
        }
        return silent || !thread.isAlive();
    }

    @Override
    public void run() {
        try (out) {
            while (fill()) {
                emit(wholeLines());
                if (length == buffer.length || (length > 0 && !moreComesSoon())) {
                    emit(length);
                }
            }
            emit(length);
        } catch (IOException e) {
            onFailure.accept(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // only this thread writes it
    private boolean fill() throws IOException {
        readEdges++;
        int count = in.read(buffer, length, buffer.length - length);
        readEdges++;
        length += Math.max(count, 0);
        return count >= 0;
    }

    private int wholeLines() {
        int end = length;
        while (end > 0 && buffer[end - 1] != '\n') {
            end--;
        }
        return end;
    }

    private void emit(int count) throws IOException, InterruptedException {
        if (count > 0) {
            out.write(buffer, count);
            length -= count;
            System.arraycopy(buffer, count, buffer, 0, length);
            heldMillis = 0;
        }
    }

    /** A pipe has no read with a time limit, so this polls. */
    private boolean moreComesSoon() throws IOException, InterruptedException {
        for (; in.available() == 0; heldMillis++) {
            if (heldMillis >= PROMPT_DELAY_MILLIS || !rankIsAlive.getAsBoolean()) {
                return false;
            }
            Thread.sleep(1);
        }
        return true;
    }
}
