package dev.verba.tests.docs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import dev.verba.tests.support.ProjectsPage;
import dev.verba.tests.support.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The sections of docs/projects.md that need no installed library. InstallationTest, in hw-tests, has the others. */
@Tag("slow")
class ProjectsTest {
    @Test
    void jshellRunsRanksAsThreads(@TempDir Path folder) throws IOException {
        ProjectsPage page = ProjectsPage.section("JShell");
        Files.writeString(folder.resolve("typed"), page.block("jshell"));
        Result session = ProjectsPage.shell(
                        "'" + Command.JAVA.getParent() + "'/" + page.block("sh").strip() + " - <typed",
                        Checkout.path("bin"),
                        folder)
                .run()
                .expectStatus(0);
        assertEquals("[0, 1, 4, 9]\n", session.out(), session::err);
    }

    @Test
    void anArrowVectorIsReducedInPlace(@TempDir Path folder) throws IOException {
        ProjectsPage page = ProjectsPage.section("Apache Arrow");
        page.saveFiles(folder);
        Command.of("cp", "-R", Checkout.path("tests/target/arrow"), folder.resolve("lib"))
                .run()
                .expectStatus(0);
        Result job = ProjectsPage.shell(page.block("sh"), Checkout.path("bin"), folder)
                .run()
                .expectStatus(0);
        assertTrue(job.out().endsWith("The last sum is 4002.0\n"), job::toString);
    }
}
