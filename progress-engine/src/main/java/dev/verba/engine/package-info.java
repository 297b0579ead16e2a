/** One rank, put together from the packages below this one. It may use them all. */
@NullMarked
package dev.verba.engine;

import org.jspecify.annotations.NullMarked;
