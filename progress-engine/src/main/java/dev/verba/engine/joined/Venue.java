package dev.verba.engine.joined;

import java.util.List;

/** How the ranks find rank 0, and what they prove to it. */
public sealed interface Venue {
    /** Rank 0 listens at an address that all know. */
    record Address(String host, int port, String secret) implements Venue {
        /** {@return whether no other host can be meant} A host's own name often resolves to loopback, and does not count. */
        boolean isLoopback() {
            return host.matches("(?i)localhost|127(\\.\\d+){3}|\\[?::1]?");
        }

        /** Leaves the secret out. */
        @Override
        public String toString() {
            return host + " port " + port;
        }
    }

    /** Rank 0 listens where it can, makes a secret, and tells the others through the program's all-gather. */
    @FunctionalInterface
    non-sealed interface Exchange extends Venue {
        List<String> allGather(String own) throws Exception;
    }
}
