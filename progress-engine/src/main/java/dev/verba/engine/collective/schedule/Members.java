package dev.verba.engine.collective.schedule;

/**
 * Who takes part in a communicator's collectives.
 *
 * @param remoteSize 0 unless it is an intercommunicator
 */
public record Members(int rank, int size, int remoteSize, Hosts hosts) {}
