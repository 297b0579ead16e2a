package dev.verba.tools.profile;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HtmlReportTest {
    private static final String HOSTILE = "\"><script>{}&";

    private static JobProfile ring(int size) {
        JobProfile job = new JobProfile(size);
        for (int rank = 0; rank < size; rank++) {
            RankProfile.Link link = new RankProfile.Link(rank % 2 == 0 ? "shm" : "tcp", 2, 1024);
            RankProfile profile = new RankProfile(HOSTILE, 1_000_000, Map.of((rank + 1) % size, link));
            if (rank != 1) {
                profile.siteNanos.put(new ProfiledSite("MPI_Send", HOSTILE), 1000L * (rank + 1));
            }
            job.add(rank, profile);
        }
        return job;
    }

    @Test
    void namesFromTheProgramStayText() throws IOException {
        String page = HtmlReport.of(ring(4));
        assertFalse(page.contains("<script"), page);
        assertTrue(page.contains("&#34;&#62;&#60;script&#62;{}&#38;"), page);
    }

    @Test
    void aRankThatNeverCameThereTookTheLeast() {
        MinMeanMax time = ring(4).costliestPlaces(1).getFirst().time();
        assertEquals(
                "0 on 1, 4000 on 3, mean 2000",
                "%d on %d, %d on %d, mean %d"
                        .formatted(time.leastNanos, time.leastRank, time.mostNanos, time.mostRank, time.meanNanos()));
    }

    @Test
    void aLargeJobGivesASmallPage() throws IOException {
        String page = HtmlReport.of(ring(10_000));
        assertTrue(page.contains("ranks 0 to 78 to ranks 0 to 78: 78 KiB in 156 messages (mixed)"));
        assertTrue(page.length() < 300_000);
    }
}
