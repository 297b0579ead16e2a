package dev.verba.tools.profile;

import dev.verba.tools.ReportFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import mpi.Intracomm;
import mpi.MPI;
import mpi.tool.ToolContext;

/** Brings the ranks' profiles to rank 0, which alone needs the folder, and shows them. */
final class ProfileReport {
    private static final int SITES_IN_TEXT = 10;

    private ProfileReport() {}

    /** Finds out at the start of a long run, and not at its end, that the page could not be written. */
    static void checkFolder(ToolContext context) {
        Path folder = context.folder();
        if (!Files.isWritable(folder)) {
            throw ReportFiles.cannotWrite(folder, new IOException("no permission"));
        }
    }

    static void gatherAndShow(ToolContext context, RankProfile own) {
        Intracomm world = context.world();
        if (context.rank() != 0) {
            byte[] bytes = ProfileCodec.encode(own);
            world.send(bytes, bytes.length, MPI.BYTE, 0, 0);
            return;
        }
        JobProfile job = new JobProfile(context.size());
        job.add(0, own);
        for (int rank = 1; rank < context.size(); rank++) {
            job.add(rank, ProfileCodec.decode(world.recvArray(byte[].class, rank, 0)));
        }
        System.err.print(text(job) + writePage(context, job));
        System.err.flush();
    }

    private static String text(JobProfile job) {
        return "[verba] profile: " + Units.count(job.size, "rank") + ", " + Units.time(job.elapsed.meanNanos())
                + ", of which " + Units.percent(job.shareOfRun(job.inMpi)) + " in MPI\n"
                + Table.ofOperations(job).asText() + "\n"
                + Table.ofSites(job, SITES_IN_TEXT).asText();
    }

    /** {@return a line that says where} The program has done its work, so a failure here does not fail the job. */
    private static String writePage(ToolContext context, JobProfile job) {
        try {
            Path file = context.folder().resolve(ReportFiles.newName("profile") + ".html");
            Files.write(file, HtmlReport.of(job).getBytes(StandardCharsets.UTF_8));
            return "[verba] profile: wrote " + file + "\n";
        } catch (IOException | UncheckedIOException e) {
            return "[verba] profile: the page could not be written: " + e + "\n";
        }
    }
}
