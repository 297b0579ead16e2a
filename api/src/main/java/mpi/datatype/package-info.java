/**
 * What decoding a datatype gives, and access to numbers that Java lacks. It does not use the package {@code mpi}, which
 * uses it: the records take the class of datatypes as their parameter.
 */
@NullMarked
package mpi.datatype;

import org.jspecify.annotations.NullMarked;
