/**
 * How a rank learns its place in the job, swaps addresses and ends the job: {@code Bootstrap}, and what its back ends share.
 * Each back end has a package below this one, and {@code detect} picks among them. May use {@code params} and {@code os}.
 */
@NullMarked
package dev.verba.engine.bootstrap;

import org.jspecify.annotations.NullMarked;
