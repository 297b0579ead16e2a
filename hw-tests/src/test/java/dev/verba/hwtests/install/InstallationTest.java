package dev.verba.hwtests.install;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.verba.hwtests.SecondLane;
import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import dev.verba.tests.support.ProjectsPage;
import dev.verba.tests.support.Result;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Does what docs/installing.md and docs/projects.md say, from a clone and into a Maven repository of its own. */
@SecondLane
class InstallationTest {
    private static final Path JDK = Path.of(System.getProperty("java.home"));
    private static final Path JAVA = JDK.resolve("bin/java");
    private static final int NO_WAY_TO_GET_GRADLE = 3;

    /** No daemon may outlive the test, and the builds are too short for the optimising compiler to pay. */
    private static final String GRADLE_FOR_ONE_BUILD =
            "-Pkotlin.compiler.execution.strategy=in-process '-Dorg.gradle.jvmargs=-Xmx1g -XX:TieredStopAtLevel=1'";

    @TempDir
    static Path folder;

    private static String version;
    private static String installLog;
    private static String projectLog;
    private static Path home;
    private static Path target;

    @BeforeAll
    @Timeout(1200)
    static void installAndBuildANewProject() throws IOException {
        Path clone = cloneOfTheWorkingTree();
        // As a newcomer would: on whichever JDK is the system's.
        installLog = succeed(maven(systemJdk(), clone, "install"));
        version = names(installed("verba-api"))
                .filter(name -> !name.startsWith("maven-metadata"))
                .findFirst()
                .orElseThrow();

        Path spaced = Files.createDirectory(folder.resolve("my tools"));
        succeed(Command.of("tar", "-xzf", clone.resolve("distribution/target/verba-" + version + ".tar.gz"))
                .in(spaced));
        home = spaced.resolve("verba-" + version);
        succeed(Command.of("rm", "-r", clone));

        Path project = folder.resolve("project");
        succeed(Command.of("cp", "-R", Checkout.path("hw-tests/src/test/resources/newcomer"), project));
        projectLog =
                succeed(maven(JDK, project, "-Dverba.version=" + version, "package", "dependency:copy-dependencies"));
        target = project.resolve("target");
    }

    @Test
    void theArchiveStandsInForMpjExpress(@TempDir Path work) {
        Path mpj = Path.of(succeed(Command.of(home.resolve("bin/verba-info"), "--mpj-home"))
                .strip());
        Path source = Checkout.path("tests/src/test/resources/mpj/Course.java");
        Object javac = Files.exists(Path.of("/usr/bin/javac")) ? "/usr/bin/javac" : JDK.resolve("bin/javac");
        succeed(Command.of(javac, "-cp", mpj.resolve("lib/mpj.jar"), "-d", work, source));
        assertEquals(
                "sum 3840.0\n",
                succeed(Command.of(mpj.resolve("bin/mpjrun.sh"), "-np", 2, "Course", "multiply")
                        .in(work)));
    }

    private static String systemJdk() {
        return Files.exists(Path.of("/usr/bin/java")) ? "" : JDK.toString();
    }

    private static String globalSettings() {
        Path own = Path.of(System.getProperty("user.home"), ".m2/settings.xml");
        return Files.exists(own) ? "-gs '" + own + "' " : "";
    }

    /** What is not yet committed is tested too. */
    private static Path cloneOfTheWorkingTree() {
        Path origin = folder.resolve("verba.git");
        succeed(Command.of("git", "init", "--bare", origin));
        Object[] git = {"git", "--git-dir", origin, "--work-tree", ".", "-c", "user.name=test", "-c", "user.email=test"
        };
        succeed(Command.of(git).arguments("add", "-A").in(Checkout.path("")));
        succeed(Command.of(git)
                .arguments("commit", "--no-gpg-sign", "-nm", "all")
                .in(Checkout.path("")));
        succeed(Command.of("git", "clone", "file://" + origin, "clone").in(folder));
        return folder.resolve("clone");
    }

    /** The user's repository is only read, as a source of plugins, and never for a snapshot. */
    private static Command maven(Object javaHome, Path project, Object... arguments) throws IOException {
        Path own = Path.of(System.getProperty("user.home"), ".m2");
        String source = """
                <id>cache</id><url>%s</url>
                <releases><checksumPolicy>ignore</checksumPolicy></releases>
                <snapshots><enabled>false</enabled></snapshots>
                """.formatted(own.resolve("repository").toUri());
        Path settings = Files.writeString(folder.resolve("settings.xml"), """
                <settings><profiles><profile>
                  <id>cache</id><activation><activeByDefault>true</activeByDefault></activation>
                  <repositories><repository>%s</repository></repositories>
                  <pluginRepositories><pluginRepository>%s</pluginRepository></pluginRepositories>
                </profile></profiles></settings>
                """.formatted(source, source));
        Command maven = Command.of("mvn", "-B", "-ntp", "-s", settings, "-Dmaven.repo.local=" + folder.resolve("m2"));
        if (Files.exists(own.resolve("settings.xml"))) {
            maven.arguments("-gs", own.resolve("settings.xml"));
        }
        return maven.arguments(arguments)
                .variable("JAVA_HOME", javaHome)
                .variable("JAVA25_HOME", JDK)
                .variable("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -Duser.home=" + folder)
                .timeout(Duration.ofMinutes(10))
                .in(project);
    }

    private static String succeed(Command command) {
        return command.run().expectStatus(0).out();
    }

    private static Path installed(String artifact) {
        return folder.resolve("m2/dev/verba").resolve(artifact);
    }

    private static Stream<String> names(Path parent) {
        return Stream.of(parent.toFile().list()).sorted();
    }

    private static Command mpiexec(Object... arguments) {
        return Command.of(home.resolve("bin/mpiexec"), "-n", 4)
                .arguments(arguments)
                .variable("JAVA_HOME", JDK)
                .in(target);
    }

    /** The command is no Java program to mpiexec, which therefore adds none of its own jars. */
    private static Command shadedJarAlone(Object... options) {
        return mpiexec(options)
                .arguments("env", JAVA, "--enable-native-access=ALL-UNNAMED", "-jar", "app-1-shaded.jar");
    }

    private static void expectSum(Command job, int sum, String transport, String module) {
        Result result = job.run().expectStatus(0);
        assertEquals(
                "%d over %s by Verba MPI %s in the module %s\n".formatted(sum, transport, version, module),
                result.out());
        assertEquals("", result.err(), "no warning");
    }

    @Test
    void installingRunsNoTestsAndGivesSourcesAndJavadoc() throws IOException {
        assertFalse(installLog.contains("Tests run:"), installLog);
        assertFalse(Files.exists(installed("verba-tests")));
        Path jars = installed("verba-mpi").resolve(version);
        try (ZipFile sources = new ZipFile(jars + "/verba-mpi-" + version + "-sources.jar");
                ZipFile javadoc = new ZipFile(jars + "/verba-mpi-" + version + "-javadoc.jar")) {
            assertNotNull(sources.getEntry("mpi/Comm.java"));
            assertNotNull(javadoc.getEntry("mpi/junit/MpiTest.html"));
        }
    }

    @Test
    void theOneDependencyBringsOnlyTheLibrary() {
        assertEquals(
                List.of(
                        "verba-api",
                        "verba-datatype",
                        "verba-mpi",
                        "verba-progress-engine",
                        "verba-tools",
                        "verba-transport-rdma",
                        "verba-transport-shm",
                        "verba-transport-tcp"),
                names(target.resolve("dependency"))
                        .map(jar -> jar.replaceFirst("-\\d.*", ""))
                        .toList());
    }

    @Test
    void theProjectsOwnTestsRunWithNoFlag() {
        assertTrue(projectLog.contains("Tests run: 2, Failures: 0, Errors: 0, Skipped: 0"), projectLog);
    }

    /** Maven runs on the system's JDK, which may be older than the project needs. */
    @Test
    @Timeout(900)
    void theManualsMavenProjectRunsItsTestsAndItsProgram() throws IOException {
        Path project = Files.createDirectory(folder.resolve("maven"));
        ProjectsPage page = ProjectsPage.section("Maven");
        page.saveFiles(project);
        String mvn = "mvn -B -ntp -s '%1$s/settings.xml' -Dmaven.repo.local='%1$s/m2' ".formatted(folder);
        String log = follow(page, "mvn ", "JAVA_HOME=" + systemJdk() + " " + mvn + globalSettings(), project);
        assertTrue(log.contains("Tests run: 2, Failures: 0, Errors: 0, Skipped: 0"), log);
        assertTrue(log.endsWith("4 ranks found 3.1415927\n"), log);
    }

    @Test
    @Timeout(1500)
    void theManualsGradleProjectRunsItsTestsAndItsKotlinProgram() throws IOException {
        Result found = Command.of(Checkout.path("hw-tests/find-gradle"))
                .variable("JAVA_HOME", JDK)
                .timeout(Duration.ofMinutes(10))
                .run();
        if (found.status() == NO_WAY_TO_GET_GRADLE) {
            System.err.println("SKIPPED: the manual's Gradle and Kotlin projects. " + found.err());
            abort(found.err());
        }
        String gradle = "'%s' --no-daemon --console=plain -Dmaven.repo.local='%s/m2' %s "
                .formatted(found.expectStatus(0).out().strip(), folder, GRADLE_FOR_ONE_BUILD);
        Path project = Files.createDirectory(folder.resolve("gradle"));
        ProjectsPage.section("Maven").saveFiles(project);
        ProjectsPage page = ProjectsPage.section("Gradle");
        page.saveFiles(project);
        String log = follow(page, "gradle ", "JAVA_HOME=" + systemJdk() + " " + gradle, project);
        assertEquals(2, log.lines().filter(line -> line.endsWith(" PASSED")).count(), log);
        assertTrue(log.endsWith("4 ranks found 3.1415927\n"), log);

        page = ProjectsPage.section("Kotlin");
        page.saveFiles(project);
        Path build = project.resolve("build.gradle.kts");
        Files.writeString(build, Files.readString(build).replace("plugins {\n", "plugins {\n" + page.block("kotlin")));
        log = follow(page, "gradle ", gradle, project);
        assertTrue(log.endsWith("Report(rank=3, notes=[one of 2, largest is 8.0])\n"), log);
    }

    /** Runs a section's commands, with the build tool pointed at this test's repository. */
    private static String follow(ProjectsPage page, String tool, String toolHere, Path project) {
        return succeed(ProjectsPage.shell(page.block("sh").replace(tool, toolHere), home.resolve("bin"), project)
                .variable("JAVA_HOME", JDK)
                .variable("JAVA25_HOME", JDK)
                .variable("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -Duser.home=" + folder));
    }

    @Test
    void theProjectRunsOnTheClassPathAndTheModulePath() {
        expectSum(mpiexec("-cp", "app-1.jar", "app.Sum"), 6, "shm", null);
        expectSum(mpiexec("--mca", "btl", "tcp", "-p", "app-1.jar", "-m", "app/app.Sum"), 6, "tcp", "dev.verba.api");
    }

    /** Over the jars that Maven has resolved, and none of mpiexec's. */
    @Test
    void theOneDependencyBringsTheToolsToTheModulePath() {
        String path = "app-1.jar" + File.pathSeparator + "dependency";
        Command.of(
                        JAVA,
                        "-Dmca.mpi_tools=profile,trace,jfr,check",
                        "-p",
                        path,
                        "--add-modules",
                        "jdk.net",
                        "-m",
                        "app/app.Sum")
                .in(target)
                .run()
                .expectStatus(0)
                .expectErrorOnce("[verba] profile: wrote ")
                .expectErrorOnce("[verba] trace: writing ")
                .expectErrorOnce("[verba] jfr: writing ");
    }

    @Test
    void aShadedJarHasEveryTransportParameterAndTool() {
        expectSum(mpiexec("app-1-shaded.jar"), 6, "shm", null);
        expectSum(
                shadedJarAlone("--mca", "btl_rdma_eager_limit", "4k", "--mca", "coll_segment_size", "64k"),
                6,
                "shm",
                null);
        expectSum(shadedJarAlone("--mca", "btl", "tcp", "--tool", "check"), 6, "tcp", null);
        Result rdma = shadedJarAlone("--mca", "btl", "rdma", "--mca", "btl_rdma_if_include", "none")
                .run();
        assertNotEquals(0, rdma.status());
        assertTrue(rdma.err().contains("rdma") && !rdma.err().contains("class path"), rdma::toString);
    }

    @Test
    void withNativeAccessDeniedInitNamesTheFlagThatMendsIt() {
        String path = "app-1.jar" + File.pathSeparator + "dependency";
        expectRemedy(null, "-jar", "app-1-shaded.jar");
        expectRemedy("dev.verba.api", "-p", path, "-m", "app/app.Sum");
    }

    private static void expectRemedy(String module, Object... program) {
        Command denied = Command.of(JAVA, "--illegal-native-access=deny").arguments(program);
        String refusal = denied.in(target)
                .run()
                .expectStatus(1)
                .err()
                .lines()
                .findFirst()
                .orElseThrow();
        assertTrue(refusal.contains("MPI.Init: this JVM denies native access"), refusal);
        String flag = refusal.substring(refusal.lastIndexOf(' ') + 1);
        Command mended = Command.of(JAVA, "--illegal-native-access=deny", flag).arguments(program);
        expectSum(mended.in(target), 0, "self", module);
    }

    @Test
    void theArchiveRunsJacobiFromAPathWithASpace() {
        Result job = mpiexec(home.resolve("examples/Jacobi.java")).run().expectStatus(0);
        assertTrue(job.out().endsWith("The results match.\n"), job::toString);
        assertEquals("", job.err());
        assertTrue(Files.exists(home.resolve("etc/mca-params.conf")));
    }

    @Test
    void theArchiveHasTheJarsForDisni() {
        String path = succeed(
                Command.of(home.resolve("bin/verba-info"), "--disni-classpath").variable("JAVA_HOME", JDK));
        List<String> jars = List.of(path.strip().split(File.pathSeparator, -1));
        assertTrue(
                jars.stream()
                        .allMatch(jar ->
                                Files.exists(Path.of(jar)) && Path.of(jar).startsWith(home)),
                path);
        assertTrue(path.contains("/verba-disni-") && path.contains("/disni-"), path);
    }
}
