package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;
import dev.verba.engine.collective.schedule.Shape;
import java.util.function.IntFunction;

/** Every rank of a team has a parcel of blocks for each, itself included, and a place for the parcel from each. */
record Parcels(Planner team, IntFunction<Blocks> outgoing, IntFunction<Blocks> incoming) {
    /** Parcels that may take several hops must be equally long. */
    void exchange(int mostHops) {
        if (mostHops > 1) {
            forward(mostHops);
        } else {
            sendStraight();
        }
    }

    /** Not in place. */
    void sendStraight() {
        team.copy(outgoing.apply(team.rank()), incoming.apply(team.rank()));
        for (int distance = 1; distance < team.size(); distance++) {
            swap(distance, distance, outgoing.apply(ahead(distance)), incoming.apply(ahead(-distance)));
        }
        team.fence();
    }

    /** Each parcel makes a hop for each digit of its distance, and those that make the same hop share a message. */
    void forward(int mostHops) {
        int size = team.size();
        int radix = Shape.radix(size, mostHops);
        // Indexed by the whole distance that a parcel travels.
        Blocks[] held = new Blocks[size];
        for (int distance = 0; distance < size; distance++) {
            held[distance] = outgoing.apply(ahead(distance));
        }
        int length = held[0].count();
        Blocks packed = team.newScratch((size - 1) * length);
        for (int unit = 1; unit < size; unit *= radix) {
            int used = 0;
            for (int digit = 1; digit < radix && digit * unit < size; digit++) {
                int first = used;
                for (int run = digit * unit; run < size; run += unit * radix) {
                    for (int distance = run; distance < Math.min(size, run + unit); distance++, used += length) {
                        team.copy(held[distance], packed.slice(used, length));
                        held[distance] = team.newScratch(length);
                    }
                }
                Blocks arriving = held[digit * unit].slice(0, used - first);
                swap(digit, digit * unit, packed.slice(first, used - first), arriving);
            }
            team.fence();
        }
        for (int distance = 0; distance < size; distance++) {
            team.copy(held[distance], incoming.apply(ahead(-distance)));
        }
    }

    private void swap(int turn, int distance, Blocks sent, Blocks received) {
        team.send(sent, ahead(distance));
        team.receive(received, ahead(-distance));
        if (turn % DirectExchange.PEERS_AT_ONCE == 0) {
            team.fence();
        }
    }

    private int ahead(int distance) {
        return team.wrap(team.rank() + distance);
    }
}
