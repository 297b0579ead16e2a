package dev.verba.tests.launcher;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import org.junit.jupiter.api.Test;

class JavaOptionsTest {
    static final class Show {
        private Show() {}

        public static void main(String[] args) {
            System.out.println(System.getProperty("a") + " " + System.getProperty("b"));
        }
    }

    @Test
    void theVariableReachesRanksSilentlyAndYieldsToTheCommandLine() {
        Result job = Command.job(1, Show.class, "-Db=line")
                .variable("VERBA_JAVA_OPTIONS", " -Da=variable\t-Db=variable -XX:+UseParallelGC")
                .run()
                .expectStatus(0);
        assertEquals("variable line\n", job.out());
        assertEquals("", job.err());
    }
}
