package dev.verba.engine.params;

import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Guesses which name a mistyped one stands for. */
final class Spelling {
    /** Open MPI's frameworks have names such as btl, mtl and pml, which differ by one letter and are all meant. */
    private static final int SHORT_NAME_CHARS = 8;

    private Spelling() {}

    /** {@return the known name that takes the fewest edits, or null if none is close} */
    static @Nullable String nearest(String typed, Collection<String> known) {
        String best = null;
        int fewestEdits = Integer.MAX_VALUE;
        for (String name : known) {
            int edits = editDistance(typed, name);
            if (edits < fewestEdits && 2 * edits <= Math.max(typed.length(), name.length())) {
                best = name;
                fewestEdits = edits;
            }
        }
        return best;
    }

    /** {@return whether it is so like a known name that it can hardly be meant as another} */
    static boolean isSlip(String typed, Collection<String> known) {
        String nearest = nearest(typed, known);
        return nearest != null && typed.length() > SHORT_NAME_CHARS && editDistance(typed, nearest) <= 2;
    }

    /** Counts insertions, deletions, replacements and swaps of neighbours. */
    private static int editDistance(String a, String b) {
        if (a.length() > 2 * b.length()) {
            return a.length(); // Too far apart to matter, and a huge name would take a huge table.
        }
        int[][] edits = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int replace = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                edits[i][j] = Math.min(replace, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
                }
            }
        }
        return edits[a.length()][b.length()];
    }
}
