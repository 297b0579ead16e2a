package dev.verba.tools.check;

/**
 * One collective call, as all its ranks know it.
 *
 * @param number how many collective calls of the scope came before it
 */
record CollectiveId(long scope, long number) {}
