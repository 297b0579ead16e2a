package dev.verba.tests.launcher;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.params.Param;
import dev.verba.engine.params.Params;
import dev.verba.engine.params.Setting;
import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Parameters on their way from each source to a rank. */
class ParametersTest {
    @TempDir
    Path folder;

    /** Prints the value and origin of each parameter that it is given the name of. */
    static final class Show {
        private Show() {}

        public static void main(String[] names) {
            for (String name : names) {
                Setting setting = Params.load().setting(Param.text(name, "unset", "", ""));
                System.out.println(setting.text() + " from " + setting.origin());
            }
        }
    }

    @Test
    void eachSourceBeatsThoseBelowIt() throws IOException {
        Path home = Installation.copyInto(folder);
        Path site = Files.writeString(
                home.resolve("etc/mca-params.conf"), "a=site\nb=site\nc=site\nd=site\ne=site\nf=site");
        Path user = Files.createDirectory(folder.resolve(".verba")).resolve("mca-params.conf");
        Files.writeString(user, "a=user\r\nb=user\r\nc=user\r\nd=user\r\ne=user\r\n");
        Command command = Command.of(home.resolve("bin/mpiexec"), "-n", 1, "--mca", "a", "-p 2000", "-mca", "h", "-n")
                .arguments("-Dmca.a=property", "-Dmca.b=property", "-cp", Checkout.classPathOf(Show.class))
                .arguments(Show.class.getName(), "a", "b", "c", "d", "e", "f", "g", "h")
                .variable("HOME", folder)
                .variable(Params.COMMAND_LINE_PREFIX + "g", "of an outer job");
        List.of("a", "b", "C").forEach(name -> command.variable("VERBA_MCA_" + name, "verba"));
        List.of("a", "b", "c", "d").forEach(name -> command.variable("OMPI_MCA_" + name, "ompi"));
        assertEquals(
                List.of(
                        "-p 2000 from the command line, --mca a",
                        "property from the property -Dmca.b",
                        "verba from the variable VERBA_MCA_C",
                        "ompi from the variable OMPI_MCA_d",
                        "user from " + user + ", line 5",
                        "site from " + site + ", line 6",
                        "unset from the default",
                        "-n from the command line, --mca h"),
                command.run().expectStatus(0).out().lines().toList());
    }

    @Test
    @Tag("slow")
    void plainJavaFindsTheSiteFileBesideTheJars() throws IOException {
        Path home = Installation.copyInto(folder);
        Path site = Files.writeString(home.resolve("etc/mca-params.conf"), "a = site");
        Path info = home.resolve("bin/verba-info");
        String java = Command.of(info, "--java").run().out().strip();
        String library = Command.of(info, "--classpath").run().out().strip();
        Result result = Command.of(
                        java, "-cp", library + ":" + Checkout.classPathOf(Show.class), Show.class.getName(), "a")
                .run();
        assertEquals("site from " + site + ", line 1\n", result.expectStatus(0).out());
    }

    @Test
    void aBadValueIsRefusedOnceBeforeAnyRankStarts() {
        Result result = Command.mpiexec("-n", 4, "--mca", "btl", "pigeon", "echo", "started")
                .run()
                .expectStatus(2)
                .expectErrorOnce("btl cannot be \"pigeon\" (from the command line, --mca btl). Allowed: ");
        assertEquals("", result.out());
        assertEquals(1, result.err().lines().count(), result::toString);
    }

    @Test
    void verbaInfoShowsTransportsValuesAndOrigins() {
        Result result = Command.bin("verba-info")
                .variable("OMPI_MCA_btl", "^tcp")
                .variable("VERBA_MCA_btl_base_verbos", 1)
                .run()
                .expectStatus(0)
                .expectErrorOnce("Did you mean btl_base_verbose?");
        assertTrue(result.out().contains("tcp   usable; left out by the parameter btl"), result::toString);
        assertTrue(result.out().contains("btl = \"^tcp\" (from the variable OMPI_MCA_btl)"), result::toString);
        assertEquals(1, result.err().lines().count(), result::toString);
    }

    @Test
    void theReferenceIsUpToDate() throws IOException {
        assertEquals(
                Command.bin("verba-info", "--markdown").run().expectStatus(0).out(),
                Files.readString(Checkout.path("docs/parameters.md")),
                "Run: bin/verba-info --markdown >docs/parameters.md");
    }
}
