package dev.verba.engine.membership;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * A binary tree over a group's members, mended round the dead. A member's parent is its nearest living ancestor. One that has
 * none is an <i>orphan</i>; the first orphan is the root, and the parent of the others.
 */
record SurvivorTree(int size, BitSet dead) {
    int root() {
        return dead.nextClearBit(0);
    }

    /** The member is not the root. */
    int parent(int member) {
        for (int above = member; above > 0; ) {
            above = (above - 1) / 2;
            if (!dead.get(above)) {
                return above;
            }
        }
        return root();
    }

    /** {@return the member's nearest living descendants} */
    List<Integer> descendants(int member) {
        List<Integer> found = new ArrayList<>();
        addLiving(2L * member + 1, found);
        addLiving(2L * member + 2, found);
        return found;
    }

    /** {@return the orphans other than the root} */
    List<Integer> adopted() {
        List<Integer> found = new ArrayList<>();
        addLiving(0, found);
        found.remove(Integer.valueOf(root()));
        return found;
    }

    private void addLiving(long member, List<Integer> found) {
        if (member >= size) {
            return;
        }
        if (dead.get((int) member)) {
            addLiving(2 * member + 1, found);
            addLiving(2 * member + 2, found);
        } else {
            found.add((int) member);
        }
    }
}
