package dev.verba.engine.transport;

/**
 * Why a peer cannot be reached.
 *
 * @param peerMayBeDead whether the peer's death would explain it, in which case the launcher can say more
 * @param reason the cause, and the remedy if one is known, for the user
 */
public record LinkFailure(boolean peerMayBeDead, String reason) {}
