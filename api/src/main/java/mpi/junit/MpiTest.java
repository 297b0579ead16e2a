package mpi.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Marks a test whose body runs once on each rank of a new job. The ranks are threads of the test's JVM, as
 * {@link mpi.ThreadRanks} describes.
 *
 * {@snippet :
 * @MpiTest(ranks = 4)
 * void sums(Intracomm world) {
 *     assertEquals(6, world.allReduce(world.getRank(), MPI.SUM));
 * }
 * }
 *
 * <p>A parameter of type {@code Intracomm} or {@code Comm} gets {@code MPI.COMM_WORLD}. The ranks share the test's
 * instance and its other arguments; {@code @BeforeEach} and {@code @AfterEach} methods run once, outside the job. It
 * takes the place of {@code @Test}, and may stand beside {@code @ParameterizedTest} or {@code @RepeatedTest}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@TestTemplate
@ExtendWith(MpiExtension.class)
public @interface MpiTest {
    /** {@return the numbers of ranks, each from 1 to 128} The test runs once for each. */
    int[] ranks() default 2;

    /** {@return the job's parameters, each as {@code name=value}} For example, {@code "btl=self,tcp"}. */
    String[] mca() default {};

    /**
     * {@return the seconds after which the test fails and shows every rank's stack, or 0 for no limit} Left out, it is
     * the test's {@code @Timeout}, or else the configuration parameter {@code mpi.junit.timeoutSeconds}, or else 60.
     */
    long timeoutSeconds() default -1;
}
