package dev.verba.tests.architecture;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which way the arrows point. A name stands for a package with its subpackages, so new ones need no edit here. */
class DependenciesTest {
    private static final String[] OURS = {"mpi..", "dev.verba.."};
    private static final String[] API = {"mpi..", "dev.verba.api.."};
    private static final String DATATYPE = "dev.verba.datatype..";
    private static final String ENGINE = "dev.verba.engine..";
    private static final String TRANSPORTS = "dev.verba.transport..";
    private static final String LAUNCHER = "dev.verba.launcher..";
    private static final String TOOLS = "dev.verba.tools..";
    private static final String DISNI = "dev.verba.disni..";
    private static final String ENGINE_ROOT = "dev.verba.engine";
    private static final String NATIVE_MEMORY = "dev.verba.datatype.memory..";

    @Test
    void everyClassBelongsToAModule() {
        List<String> modules = new ArrayList<>(List.of(API));
        modules.addAll(List.of(DATATYPE, TRANSPORTS, TOOLS, DISNI, LAUNCHER, ENGINE_ROOT));
        modules.addAll(engine("os params serial bootstrap diagnostics memory transport group progress error p2p"
                + " collective membership comm onesided file threads joined"));
        classes().should().resideInAnyPackage(modules.toArray(String[]::new)).check(Library.CLASSES);
    }

    @Test
    void theApiUsesTheEngineButNoTransport() {
        expectOnly(List.of(API), List.of(ENGINE, DATATYPE));
    }

    /** So a third party's tool can do all that they do. */
    @Test
    void theBuiltInToolsUseOnlyThePublicApi() {
        expectOnly(List.of(TOOLS), List.of("mpi.."));
        expectOnly(List.of("mpi.tool.."), List.of("mpi.."));
    }

    @Test
    void theBuiltInToolsKnowNothingOfEachOther() {
        slices().matching("dev.verba.tools.(*)..")
                .should()
                .notDependOnEachOther()
                .check(Library.CLASSES);
    }

    @Test
    void theEngineUsesOnlyDatatypes() {
        expectOnly(List.of(ENGINE), List.of(DATATYPE));
    }

    @Test
    void datatypesKnowNothingOfCommunication() {
        expectOnly(List.of(DATATYPE), List.of());
    }

    @Test
    void transportsKnowNothingOfMessagesOrTypes() {
        List<String> allowed = engine("os transport memory params bootstrap diagnostics");
        allowed.add(NATIVE_MEMORY);
        expectOnly(List.of(TRANSPORTS), allowed);
    }

    @Test
    void transportsKnowNothingOfEachOther() {
        slices().matching("dev.verba.transport.(*)..")
                .should()
                .notDependOnEachOther()
                .check(Library.CLASSES);
    }

    @Test
    void disniUsesOnlyTheVerbsAndLibcBindings() {
        expectOnly(List.of(DISNI), List.of("dev.verba.transport.rdma.verbs", "dev.verba.engine.os"));
    }

    @Test
    void theLauncherUsesOnlyParametersBootstrapAndProbing() {
        expectOnly(List.of(LAUNCHER), engine("params bootstrap transport"));
    }

    /** The root package assembles a rank from these, so none of them may use it. All may use {@code os}. */
    @ParameterizedTest(name = "{0} may use: {1}")
    @CsvSource(textBlock = """
            os,          ''
            params,      ''
            diagnostics, ''
            serial,      params error
            bootstrap,   params diagnostics
            group,       params diagnostics bootstrap
            memory,      params diagnostics
            transport,   params diagnostics bootstrap memory
            joined,      params diagnostics bootstrap transport
            progress,    params diagnostics transport
            error,       progress params
            p2p,         params diagnostics memory transport progress error
            collective,  params diagnostics bootstrap memory transport group progress p2p
            membership,  params diagnostics bootstrap memory transport group progress p2p error
            comm,        params diagnostics bootstrap memory transport group progress p2p error collective membership
            onesided,    params diagnostics bootstrap memory transport group progress p2p collective error comm
            file,        params diagnostics bootstrap memory transport group progress p2p collective onesided error comm
            """)
    void theEngineIsLayered(String layer, String below) {
        List<String> allowed = engine(layer + " os " + below);
        noClasses()
                .that()
                .resideInAPackage(allowed.getFirst())
                .should()
                .dependOnClassesThat(
                        resideInAnyPackage(ENGINE).and(resideOutsideOfPackages(allowed.toArray(String[]::new))))
                .check(Library.CLASSES);
    }

    @ParameterizedTest(name = "only {1} uses {0}")
    @CsvSource({"..netty.., dev.verba.transport.tcp..", "org.junit.., mpi.junit"})
    void eachOutsideLibraryHasOneUser(String library, String user) {
        noClasses()
                .that()
                .resideOutsideOfPackage(user)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library)
                .check(Library.CLASSES);
    }

    /** So the library's own messages go through a communicator's channel, and its contexts are made in one place. */
    @Test
    void onlyCommunicatorsMakeContextsAndCollectives() {
        noClasses()
                .that()
                .resideOutsideOfPackages(ENGINE_ROOT, ENGINE_ROOT + ".comm", ENGINE_ROOT + ".group")
                .should()
                .dependOnClassesThat()
                .haveSimpleName("ContextMint")
                .check(Library.CLASSES);
        noClasses()
                .that()
                .resideInAnyPackage(ENGINE_ROOT + ".onesided", ENGINE_ROOT + ".file")
                .should()
                .dependOnClassesThat()
                .resideInAPackage(ENGINE_ROOT + ".collective..")
                .check(Library.CLASSES);
    }

    @Test
    void packagesFormNoCycles() {
        slices().matching("(**)").should().beFreeOfCycles().check(Library.CLASSES);
    }

    private static void expectOnly(List<String> users, List<String> used) {
        String[] allowed = Stream.concat(users.stream(), used.stream()).toArray(String[]::new);
        noClasses()
                .that()
                .resideInAnyPackage(users.toArray(String[]::new))
                .should()
                .dependOnClassesThat(resideInAnyPackage(OURS)
                        .and(resideOutsideOfPackages(allowed))
                        .and(resideOutsideOfPackages("dev.verba.shaded..")))
                .check(Library.CLASSES);
    }

    private static List<String> engine(String names) {
        return new ArrayList<>(Stream.of(names.split(" "))
                .map(name -> ENGINE_ROOT + "." + name + "..")
                .toList());
    }
}
