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

    /** {@return the mapping that puts each rank on the host with the given number} */
    public static String describe(int[] hostOfRank) {
        StringBuilder text = new StringBuilder("(vector");
        for (int first = 0, end = 0; first < hostOfRank.length; first = end) {
            while (end < hostOfRank.length && hostOfRank[end] == hostOfRank[first]) {
                end++;
            }
            text.append(",(" + hostOfRank[first] + ",1," + (end - first) + ")");
        }
        return text + ")";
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
