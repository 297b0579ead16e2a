package dev.verba.engine.group;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/** A group and the plain list that it must equal. */
record Modelled(ProcessGroup group, List<Integer> list) {
    Modelled {
        assertEquals(
                list, IntStream.range(0, group.size()).mapToObj(group::peer).toList());
    }

    /** {@return part of so many peers, made by up to so many operations} */
    static Modelled random(Random random, int world, int depth) {
        if (depth == 0 || world == 0) {
            return simple(random, world);
        }
        Modelled one = random(random, world, random.nextInt(depth));
        int operation = random.nextInt(5);
        Modelled other = random(random, operation < 3 ? world : one.list.size(), random.nextInt(depth));
        return switch (operation) {
            case 0 -> one.union(other);
            case 1 -> new Modelled(one.group.intersection(other.group), one.filtered(other.list, true));
            case 2 -> new Modelled(one.group.difference(other.group), one.filtered(other.list, false));
            case 3 -> new Modelled(one.group.include(other.group), one.at(other.list));
            default -> new Modelled(one.group.exclude(other.group), one.filtered(one.at(other.list), false));
        };
    }

    private static Modelled simple(Random random, int world) {
        List<Integer> peers = new ArrayList<>(IntStream.range(0, world).boxed().toList());
        int shape = random.nextInt(10);
        if (shape == 0) {
            Collections.shuffle(peers, random);
            peers = peers.subList(0, random.nextInt(world + 1));
        } else if (shape == 1) {
            peers.removeIf(_ -> random.nextBoolean());
        } else if (shape < 9) {
            int period = 1 + random.nextInt(1 << random.nextInt(6));
            int width = shape < 6 ? 1 : 1 + random.nextInt(period);
            int from = random.nextInt(1 + world / 4);
            int to = world - random.nextInt(1 + world / 4);
            peers.removeIf(peer -> peer < from || peer >= to || (peer - from) % period >= width);
        }
        if (random.nextInt(4) == 0) {
            peers = peers.reversed();
        }
        return new Modelled(
                ProcessGroup.of(peers.stream().mapToInt(peer -> peer).toArray()), peers);
    }

    private Modelled union(Modelled other) {
        Set<Integer> both = new LinkedHashSet<>(list);
        both.addAll(other.list);
        return new Modelled(group.union(other.group), List.copyOf(both));
    }

    private List<Integer> filtered(List<Integer> others, boolean keep) {
        Set<Integer> set = new HashSet<>(others);
        return list.stream().filter(peer -> set.contains(peer) == keep).toList();
    }

    private List<Integer> at(List<Integer> ranks) {
        return ranks.stream().map(list::get).toList();
    }
}
