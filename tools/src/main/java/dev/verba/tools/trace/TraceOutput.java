package dev.verba.tools.trace;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.verba.tools.ReportFiles;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import mpi.Intracomm;
import mpi.MPI;
import mpi.ToolInfo;
import mpi.tool.ToolContext;

/**
 * Where a rank's events go. All ranks add to a file of one name. Those that do not see rank 0's folder thereby make a
 * trace of their own beside it, which whoever made it sends to rank 0 at the end.
 */
final class TraceOutput {
    private static final String LIMIT = "mpi_trace_limit";
    private static final int CHUNK_CHARS = 1 << 20;

    private final ToolContext context;
    private final Path path;
    private final TraceFile file;
    private final long limitBytes = Long.parseLong(ToolInfo.parameter(LIMIT).value());
    private final String host = MPI.getProcessorName();
    private final boolean madeFile;
    private volatile boolean stopped;

    /** Every rank calls it. */
    TraceOutput(ToolContext context) {
        this.context = context;
        this.path = context.folder().resolve(ReportFiles.agreeOnName(context, "trace") + ".json");
        this.file = new TraceFile(path);
        try {
            boolean first = context.rank() == 0 && file.create();
            context.world().barrier();
            this.madeFile = first || file.create();
        } catch (IOException e) {
            throw ReportFiles.cannotWrite(path, e);
        }
        if (context.rank() == 0) {
            System.err.println("[verba] trace: writing " + path);
        }
    }

    /** Trouble with the file ends the recording, and not the job. */
    void append(String events) {
        try {
            if (!stopped && !file.append(events, limitBytes)) {
                stop("it has reached " + LIMIT + ", " + limitBytes + " bytes. Raise that, or use MPI.pControl");
            }
        } catch (IOException e) {
            stop(e.toString());
        }
    }

    private void stop(String reason) {
        stopped = true;
        System.err.println("[verba] trace: rank " + context.rank() + " adds no more to " + path + ": " + reason + ".");
    }

    void sayWhatIsLeft() {
        if (madeFile && context.rank() != 0) {
            System.err.println("[verba] trace: the events of rank " + context.rank()
                    + ", and of those that share its folder, are in " + path + " on " + host);
        }
    }

    /** Every rank calls it, once it has written its last. */
    void gather() {
        Intracomm world = context.world();
        boolean[] made = new boolean[context.size()];
        world.allGather(new boolean[] {madeFile}, 1, MPI.BOOLEAN, made, 1, MPI.BOOLEAN);
        if (context.rank() == 0) {
            for (int rank = 1; rank < made.length; rank++) {
                if (made[rank]) {
                    receiveFrom(rank);
                }
            }
        } else if (madeFile) {
            sendToRankZero();
        }
    }

    private void receiveFrom(int rank) {
        Intracomm world = context.world();
        while (true) {
            byte[] chunk = world.recvArray(byte[].class, rank, 0);
            if (chunk.length == 0) {
                world.send(new boolean[] {!stopped}, 1, MPI.BOOLEAN, rank, 0);
                return;
            }
            append(new String(chunk, US_ASCII));
        }
    }

    /** The file is deleted only if rank 0 has all of it. */
    private void sendToRankZero() {
        boolean sentAll = sendEvents();
        boolean[] kept = new boolean[1];
        send("");
        context.world().recv(kept, 1, MPI.BOOLEAN, 0, 0);
        if (!(sentAll && kept[0] && path.toFile().delete())) {
            sayWhatIsLeft();
        }
    }

    private boolean sendEvents() {
        try (BufferedReader lines = Files.newBufferedReader(path, US_ASCII)) {
            StringBuilder chunk = new StringBuilder();
            lines.skip(TraceFile.HEAD.length());
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (line.startsWith("{")) {
                    chunk.append(TraceFile.SEPARATOR).append(line, 0, line.lastIndexOf('}') + 1);
                }
                if (chunk.length() > CHUNK_CHARS) {
                    send(chunk.toString());
                    chunk.setLength(0);
                }
            }
            if (!chunk.isEmpty()) {
                send(chunk.toString());
            }
            return true;
        } catch (IOException e) {
            stop(e.toString());
            return false;
        }
    }

    private void send(String chunk) {
        context.world().sSend(chunk.getBytes(US_ASCII), chunk.length(), MPI.BYTE, 0, 0);
    }
}
