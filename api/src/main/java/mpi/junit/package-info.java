/**
 * Tests that run on several ranks, for JUnit 5 and later: see {@link mpi.junit.MpiTest}. It uses only the public part of
 * {@code mpi}, and is the one package that needs JUnit.
 */
@NullMarked
package mpi.junit;

import org.jspecify.annotations.NullMarked;
