package dev.verba.tests.tools;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import mpi.CartComm;
import mpi.Datatype;
import mpi.MPI;
import mpi.Span;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The profile has a row for each thing that the program called, unless that is local. */
public class ProfiledNamesTest {
    public static void main(String[] args) {
        MPI.run(args, world -> {
            int rank = world.getRank();
            try (Datatype pair = Datatype.createContiguous(2, MPI.INT);
                    CartComm ring = world.createCart(new int[] {world.getSize()}, new boolean[] {true}, false)) {
                pair.commit();
                ring.setName("ring at " + MPI.wtime());
                for (int i = 0; i < 3; i++) {
                    ring.exchangeHalo(Span.of(new int[3][5]), 1);
                    world.bcastObject("text" + i, String.class, 0);
                }
                world.gatherObjects(rank, Integer.class, 0);
                if (rank == 0) {
                    world.send(Span.of(new int[6], pair), 1, 0);
                } else {
                    world.recvArray(int[].class, 0, 0);
                }
            }
        });
    }

    @Test
    void rowsAreTheProgramsOwnCalls(@TempDir Path folder) {
        Result job = Command.job(2, ProfiledNamesTest.class, "--tool", "profile,check")
                .in(folder)
                .run()
                .expectStatus(0);
        assertEquals(
                List.of(
                        "MPI_Cart_create 2",
                        "MPI_Comm_free 2",
                        "MPI_Send 1",
                        "bcastObject 6",
                        "exchangeHalo 6",
                        "gatherObjects 2",
                        "recvArray 1"),
                Pattern.compile("(?m)^  (\\w+) +(\\d+) ")
                        .matcher(job.err())
                        .results()
                        .map(row -> row.group(1) + " " + row.group(2))
                        .sorted()
                        .toList(),
                job::err);
        assertTrue(
                Pattern.compile("exchangeHalo +6 +240 B +240 B ")
                        .matcher(job.err())
                        .find(),
                job::err);
    }
}
