/**
 * How a rank learns its place in the job, swaps addresses and ends the job. May use {@code params} and {@code os}.
 *
 * <ul>
 *   <li>{@code Bootstraps} picks the {@code Bootstrap}: {@code PmiBootstrap}, {@code PmixBootstrap} or {@code
 *       LoneBootstrap}. A {@code ThreadJob} has one for each of its threads.
 *   <li>Our {@code mpiexec} starts a rank in {@code RankMain}, under a {@code JobGuard} and on a {@code Lifeline}.
 *   <li>The launcher shares {@code Ticket}, {@code PmiMessage}, {@code SpawnRequest} and {@code JobFiles} with its ranks.
 * </ul>
 */
@NullMarked
package dev.verba.engine.bootstrap;

import org.jspecify.annotations.NullMarked;
