/**
 * Programs under the real mpiexec. {@code suite} runs the {@code cases} over any transport, and is the package to run on
 * an RDMA device. {@code host} needs shared memory, TCP and 5 GiB of memory.
 */
package dev.verba.tests.process;
