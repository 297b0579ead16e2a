package dev.verba.engine.bootstrap;

import org.jspecify.annotations.Nullable;

/**
 * PMI's account of which ranks share a host: {@code (vector,(first host,hosts,ranks on each),...)}. The blocks repeat
 * until every rank is placed.
 */
public final class ProcessMapping {
    public static final String KEY = "PMI_process_mapping";
    private static final String OPENING = "(vector,";

    private ProcessMapping() {}

    /** {@return the mapping that puts each rank on the host with the given number} Every rank reads it, so it is kept short. */
    public static String describe(int[] hostOfRank) {
        StringBuilder text = new StringBuilder("(vector");
        int period = period(hostOfRank);
        for (int first = 0; first < period; ) {
            int host = hostOfRank[first];
            int perHost = run(hostOfRank, first, period, host);
            int hosts = 1;
            while (run(hostOfRank, first + hosts * perHost, period, host + hosts) == perHost) {
                hosts++;
            }
            text.append(",(" + host + "," + hosts + "," + perHost + ")");
            first += hosts * perHost;
        }
        return text + ")";
    }

    /** {@return how many ranks in a row, from the first on, are on that host} */
    private static int run(int[] hostOfRank, int first, int end, int host) {
        int rank = first;
        while (rank < end && hostOfRank[rank] == host) {
            rank++;
        }
        return rank - first;
    }

    /** {@return the least number of ranks after which the hosts repeat} It comes from Knuth, Morris and Pratt's table. */
    private static int period(int[] hostOfRank) {
        int[] border = new int[hostOfRank.length];
        int length = 0;
        for (int rank = 1; rank < hostOfRank.length; rank++) {
            while (length > 0 && hostOfRank[rank] != hostOfRank[length]) {
                length = border[length - 1];
            }
            length += hostOfRank[rank] == hostOfRank[length] ? 1 : 0;
            border[rank] = length;
        }
        return hostOfRank.length - length;
    }

    /** {@return each rank's host} With no mapping each is taken to be alone, which is slower but never wrong. */
    public static int[] hostOfRank(@Nullable String mapping, int size) {
        return hosts(mapping == null || mapping.isEmpty() ? new int[] {0, size, 1} : blocks(mapping), size);
    }

    private static int[] hosts(int[] blocks, int size) {
        int[] hostOfRank = new int[size];
        int rank = 0;
        for (int block = 0; rank < size; block = (block + 3) % blocks.length) {
            int perHost = blocks[block + 2];
            for (int i = 0; i / perHost < blocks[block + 1] && rank < size; i++) {
                hostOfRank[rank++] = blocks[block] + i / perHost;
            }
        }
        return hostOfRank;
    }

    /** {@return the numbers of all blocks, three each} */
    private static int[] blocks(String mapping) {
        String[] words = mapping.replace("(", "").replace(")", "").split(",", -1);
        int[] numbers = new int[words.length - 1];
        boolean valid = mapping.startsWith(OPENING) && numbers.length % 3 == 0;
        for (int i = 0; valid && i < numbers.length; i++) {
            try {
                numbers[i] = Integer.parseInt(words[i + 1]);
                valid = numbers[i] >= (i % 3 == 0 ? 0 : 1);
            } catch (NumberFormatException e) {
                valid = false;
            }
        }
        if (!valid) {
            throw new BootstrapException("The launcher's " + KEY + " makes no sense: \"" + mapping + "\".");
        }
        return numbers;
    }
}
