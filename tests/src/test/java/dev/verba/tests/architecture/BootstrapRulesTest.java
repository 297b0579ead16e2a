package dev.verba.tests.architecture;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import org.junit.jupiter.api.Test;

class BootstrapRulesTest {
    @Test
    void theInterfaceKnowsNoBackEnd() {
        noClasses()
                .that()
                .resideInAPackage("dev.verba.engine.bootstrap")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.verba.engine.bootstrap.*")
                .check(Library.CLASSES);
    }

    @Test
    void onlyTheChoiceKnowsTheBackEndsForOtherLaunchers() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.verba.engine.bootstrap.[detect|pmix|singleton]")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.verba.engine.bootstrap.[pmix|singleton]")
                .check(Library.CLASSES);
    }
}
