package dev.verba.launcher.hosts;

import dev.verba.launcher.hosts.Mapping.Deal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntBiFunction;
import java.util.function.ToIntFunction;

/** Deals the ranks of a job's programs to hosts. A later program gets the slots that earlier ones left. */
public final class Mapper {
    private final ToIntBiFunction<Host, Unit> units;

    /** How many ranks each host has, by its key. */
    private final Map<String, Integer> taken;

    /** The same for the mentions of a host that comes back, by its key and the mention's place. */
    private final Map<String, Integer> takenByMention = new HashMap<>();

    /**
     * {@code units} counts a host's cores or sockets. That takes a login, so it is asked only where it must be.
     *
     * @param running how many ranks the hosts have already, by their keys
     */
    public Mapper(ToIntBiFunction<Host, Unit> units, Map<String, Integer> running) {
        this.units = units;
        this.taken = new HashMap<>(running);
    }

    /** {@return whether dealing ranks to this host needs its hardware counted} */
    public static boolean asks(Host host, Mapping mapping) {
        return mapping.unit() != Unit.NODE
                || (mapping.ranksPerUnit() == 0
                        && mapping.deal() != Deal.SEQUENTIAL
                        && host.slots() == Host.CORES
                        && mapping.slots().count() == 0);
    }

    public int slots(Host host, Mapping.Slots slots) {
        if (host.slots() != Host.CORES) {
            return host.slots();
        }
        return slots.count() > 0
                ? slots.count()
                : Math.max(1, units.applyAsInt(host, slots.unit()) / slots.unitsEach());
    }

    /** {@return the keys of the hosts that have ranks} */
    public Set<String> busy() {
        return taken.keySet();
    }

    /**
     * {@return the host of each of one program's ranks}
     *
     * @param ranks 0 to fill every slot
     */
    public List<Host> place(List<Host> mentions, int ranks, Mapping mapping) {
        Dealing dealing = new Dealing(mentions, ranks == 0 ? Integer.MAX_VALUE : ranks, mapping);
        dealing.dealSlots();
        if (ranks != 0) {
            dealing.dealSurplus();
        } else if (dealing.dealt.isEmpty()) {
            throw new HostException("The hosts have no free slot. Say with -n how many ranks to start.");
        }
        return dealing.numbered();
    }

    /** {@return the hosts of at most so many ranks, which take only free slots} */
    public List<Host> placeInFreeSlots(List<Host> hosts, int ranks, Mapping.Slots slots) {
        Dealing dealing = new Dealing(hosts, ranks, Mapping.of(Deal.BY_SLOT, slots));
        dealing.dealSlots();
        return dealing.dealt;
    }

    /** Counts one rank on a host that the user chose for it. */
    public void take(Host host) {
        if (taken.merge(host.key(), 1, Integer::sum) > host.maxSlots()) {
            throw new HostException("The host " + host.name() + " takes at most " + host.maxSlots() + " ranks.");
        }
    }

    /** One place in the order of dealing. */
    private static final class Turn {
        final Host host;
        final String name;
        int slots;
        int earlier;
        int count;

        Turn(Host host, int slots, int place) {
            this.host = host;
            this.slots = slots;
            this.name = host.key() + " " + place;
        }
    }

    private final class Dealing {
        private final List<Turn> turns = new ArrayList<>();
        private final int wanted;
        private final Mapping mapping;
        private final List<Host> dealt = new ArrayList<>();
        private int round = 1;

        Dealing(List<Host> mentions, int wanted, Mapping mapping) {
            this.wanted = wanted;
            this.mapping = mapping;
            boolean sequential = mapping.deal() == Deal.SEQUENTIAL;
            boolean byMention = sequential
                    || (mapping.ranksPerUnit() == 0
                            && (mapping.deal() == Deal.BY_LINE || mapping.deal() == Deal.IN_ROUNDS));
            Map<String, Host> whole = Host.byKey(mentions);
            Map<String, Integer> turnsOf = new HashMap<>();
            for (Host mention : byMention ? mentions : List.copyOf(whole.values())) {
                Host host = whole.getOrDefault(mention.key(), mention);
                int slots =
                        sequential || (mention.slots() == Host.CORES && !mention.equals(host)) ? 1 : mention.slots();
                if (!turns.isEmpty() && turns.getLast().host.equals(host)) {
                    turns.getLast().slots += slots;
                } else {
                    turns.add(new Turn(host, slots, turnsOf.merge(host.key(), 1, Integer::sum)));
                }
            }
            // Open MPI's count for each unit is of one program, and MPICH's of the job.
            if (mapping.ranksPerUnit() == 0 || mapping.deal() == Deal.IN_ROUNDS) {
                for (Turn turn : turns) {
                    turn.earlier = turnsOf.getOrDefault(turn.host.key(), 0) > 1
                            ? takenByMention.getOrDefault(turn.name, 0)
                            : taken.getOrDefault(turn.host.key(), 0);
                }
            }
        }

        void dealSlots() {
            if (mapping.deal() == Deal.BY_NODE) {
                Unit each = mapping.unit();
                goRound(turn -> Math.min(count(turn.host, each), free(turn)));
            } else {
                goRound(this::free);
            }
        }

        void dealSurplus() {
            boolean fixed = mapping.slots().strict() || mapping.deal() == Deal.SEQUENTIAL;
            if (!fixed && mapping.deal() == Deal.IN_ROUNDS) {
                while (dealt.size() < wanted && turns.stream().anyMatch(turn -> room(turn) > 0 && slots(turn) > 0)) {
                    round++;
                    goRound(this::free);
                }
            } else if (!fixed && mapping.ranksPerUnit() == 0) {
                goRound(turn -> Math.min(1, slots(turn)));
            }
            if (dealt.size() < wanted) {
                throw new HostException(wanted + " ranks do not fit: the hosts take " + dealt.size() + ". Start fewer,"
                        + " add hosts, or " + remedy());
            }
        }

        private String remedy() {
            if (mapping.deal() == Deal.SEQUENTIAL) {
                return "give every rank a line.";
            } else if (mapping.slots().strict()) {
                return "allow more ranks than slots with --oversubscribe.";
            }
            return mapping.ranksPerUnit() > 0
                    ? "raise the number for each host."
                    : "raise their slots and max_slots, within the limit of " + Host.MAX_RANKS + " a host.";
        }

        /** Gives each host its share, round after round, until no rank is left or no host takes one. */
        private void goRound(ToIntFunction<Turn> share) {
            for (int before = -1; before < dealt.size(); ) {
                before = dealt.size();
                for (int index = 0; index < turns.size() && dealt.size() < wanted; index++) {
                    Turn turn = turns.get(index);
                    int count = Math.min(Math.min(share.applyAsInt(turn), room(turn)), wanted - dealt.size());
                    if (count > 0) {
                        turn.count += count;
                        taken.merge(turn.host.key(), count, Integer::sum);
                        takenByMention.merge(turn.name, count, Integer::sum);
                        dealt.addAll(Collections.nCopies(count, turn.host));
                    }
                }
            }
        }

        private int room(Turn turn) {
            int most = mapping.slots().strict()
                    ? Math.min(turn.host.maxSlots(), Mapper.this.slots(turn.host, mapping.slots()))
                    : turn.host.maxSlots();
            return most - taken.getOrDefault(turn.host.key(), 0);
        }

        private int free(Turn turn) {
            return round * slots(turn) - turn.count - turn.earlier;
        }

        private int slots(Turn turn) {
            if (mapping.ranksPerUnit() > 0) {
                return mapping.ranksPerUnit() * count(turn.host, mapping.unit());
            }
            return turn.slots == Host.CORES ? Mapper.this.slots(turn.host, mapping.slots()) : turn.slots;
        }

        private int count(Host host, Unit unit) {
            return unit == Unit.NODE ? 1 : units.applyAsInt(host, unit);
        }

        List<Host> numbered() {
            if (mapping.numbering() == Mapping.Numbering.AS_DEALT) {
                return mapping.deal() != Deal.BY_LINE
                        ? dealt
                        : turns.stream()
                                .flatMap(turn -> Collections.nCopies(turn.count, turn.host).stream())
                                .toList();
            }
            Map<Host, Integer> left = new LinkedHashMap<>();
            turns.forEach(turn -> left.merge(turn.host, turn.count, Integer::sum));
            List<Host> order = new ArrayList<>();
            while (order.size() < dealt.size()) {
                left.values().removeIf(count -> count == 0);
                left.replaceAll((host, count) -> {
                    int now = mapping.numbering() == Mapping.Numbering.BY_NODE
                            ? Math.min(count, count(host, mapping.rankUnit()))
                            : count;
                    order.addAll(Collections.nCopies(now, host));
                    return count - now;
                });
            }
            return order;
        }
    }
}
