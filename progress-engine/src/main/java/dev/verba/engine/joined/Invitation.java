package dev.verba.engine.joined;

import dev.verba.engine.bootstrap.BootstrapException;
import java.util.Map;

/** A rank's place in a job that has no launcher. */
public record Invitation(int rank, int size, Venue venue) {
    /** Rank 0 keeps a socket to each of the others, and each rank keeps what all have published. */
    public static final int MAX_RANKS = 16_384;

    private static final int MAX_PORT = 65_535;
    private static final String RANK = "RANK";
    private static final String INDEX = "JOB_COMPLETION_INDEX";
    private static final String SIZE = "WORLD_SIZE";
    private static final String HOST = "MASTER_ADDR";
    private static final String PORT = "MASTER_PORT";
    private static final String SECRET = "VERBA_SECRET";

    /** Throws an {@link IllegalArgumentException} if no job can have such a rank. */
    public Invitation {
        require(size >= 1 && size <= MAX_RANKS, "The size is " + size + ". Use 1 to " + MAX_RANKS + ".");
        require(rank >= 0 && rank < size, "The rank is " + rank + ", in a job of " + size + ". Count from 0.");
        if (venue instanceof Venue.Address(String host, int port, String secret)) {
            require(!host.isBlank(), "The address is empty. Give the name or the IP address of rank 0's host.");
            require(port >= 1 && port <= MAX_PORT, "The port is " + port + ". Use 1 to " + MAX_PORT + ".");
            require(!secret.isBlank(), "The secret is empty. Give every rank the same long random text.");
        }
    }

    private static void require(boolean holds, String complaint) {
        if (!holds) {
            throw new IllegalArgumentException(complaint);
        }
    }

    /** {@return whether the variables say that this process is one of several} An Indexed Job's pods need not be. */
    public static boolean isIn(Map<String, String> environment) {
        String size = value(environment, SIZE);
        return size.isEmpty()
                ? !value(environment, HOST).isEmpty()
                        && !value(environment, rankName(environment)).isEmpty()
                : !size.equals("1");
    }

    /** Reads the variables, and throws a {@link BootstrapException} if one is missing or makes no sense. */
    public static Invitation from(Map<String, String> environment) {
        String rank = rankName(environment);
        StringBuilder missing = new StringBuilder();
        for (String name : new String[] {rank, SIZE, HOST, PORT, SECRET}) {
            if (value(environment, name).isEmpty()) {
                missing.append(missing.isEmpty() ? "" : ", ").append(name);
            }
        }
        if (!missing.isEmpty()) {
            throw new BootstrapException("The environment lacks " + missing + ". A job with no launcher needs " + RANK
                    + " (or " + INDEX + "), " + SIZE + ", " + HOST + ", " + PORT + " and " + SECRET
                    + ", which is a long random text that all ranks share.");
        }
        try {
            return new Invitation(
                    number(environment, rank),
                    number(environment, SIZE),
                    new Venue.Address(value(environment, HOST), number(environment, PORT), value(environment, SECRET)));
        } catch (IllegalArgumentException e) {
            throw new BootstrapException(
                    "The variables " + rank + ", " + SIZE + " and " + PORT + " describe no job. " + e.getMessage(), e);
        }
    }

    private static String rankName(Map<String, String> environment) {
        return value(environment, RANK).isEmpty() && !value(environment, INDEX).isEmpty() ? INDEX : RANK;
    }

    private static String value(Map<String, String> environment, String name) {
        return environment.getOrDefault(name, "").strip();
    }

    private static int number(Map<String, String> environment, String name) {
        try {
            return Integer.parseInt(value(environment, name));
        } catch (NumberFormatException e) {
            throw new BootstrapException(name + " is \"" + value(environment, name) + "\". Set it to a number.", e);
        }
    }
}
