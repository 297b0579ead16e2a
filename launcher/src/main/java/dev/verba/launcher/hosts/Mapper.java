package dev.verba.launcher.hosts;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.function.ToIntBiFunction;

/** Deals the ranks of a job's programs to hosts. A later program gets the slots that earlier ones left. */
public final class Mapper {
    private final ToIntBiFunction<Host, Unit> units;
    private final Map<String, Integer> taken = new HashMap<>();

    /** {@code units} counts a host's cores or sockets. That takes a login, so it is asked only where it must be. */
    public Mapper(ToIntBiFunction<Host, Unit> units) {
        this.units = units;
    }

    /** {@return whether dealing ranks to this host needs its hardware counted} */
    public static boolean asks(Host host, Mapping mapping) {
        return mapping.ranksPerUnit() > 0 ? mapping.unit() != Unit.NODE : host.slots() == Host.CORES;
    }

    /**
     * {@return the host of each of one program's ranks}
     *
     * @param ranks 0 to fill every slot
     */
    public List<Host> place(List<Host> hosts, int ranks, Mapping mapping) {
        Dealing dealing = new Dealing(hosts, ranks == 0 ? Integer.MAX_VALUE : ranks, mapping);
        dealing.dealSlots();
        if (ranks != 0) {
            dealing.dealSurplus();
        } else if (dealing.dealt.isEmpty()) {
            throw new HostException("The hosts have no free slot. Say with -n how many ranks to start.");
        }
        List<Host> placed = dealing.numbered();
        for (Host host : placed) {
            taken.put(host.key(), taken.getOrDefault(host.key(), 0) + 1);
        }
        return placed;
    }

    private final class Dealing {
        private final List<Host> hosts;
        private final int wanted;
        private final Mapping mapping;
        private final int[] counts;
        private final List<Host> dealt = new ArrayList<>();

        Dealing(List<Host> hosts, int wanted, Mapping mapping) {
            this.hosts = hosts;
            this.wanted = wanted;
            this.mapping = mapping;
            this.counts = new int[hosts.size()];
        }

        void dealSlots() {
            if (mapping.deal() == Mapping.Deal.BY_NODE) {
                goRound(host -> Math.min(1, free(host)));
            } else {
                goRound(this::free);
            }
        }

        void dealSurplus() {
            if (mapping.deal() == Mapping.Deal.IN_ROUNDS) {
                goRound(this::slots);
            } else if (mapping.ranksPerUnit() == 0) {
                goRound(host -> Math.min(1, slots(host)));
            }
            if (dealt.size() < wanted) {
                throw new HostException(wanted + " ranks do not fit: the hosts take " + dealt.size() + ". Start fewer,"
                        + " add hosts, or raise "
                        + (mapping.ranksPerUnit() > 0
                                ? "the number for each host."
                                : "their slots and max_slots (up to " + Host.MAX_RANKS + " a host)."));
            }
        }

        /** Gives each host its share, round after round, until no rank is left or no host takes one. */
        private void goRound(IntUnaryOperator share) {
            for (int before = -1; before < dealt.size(); ) {
                before = dealt.size();
                for (int host = 0; host < counts.length && dealt.size() < wanted; host++) {
                    int room = hosts.get(host).maxSlots() - earlier(host) - counts[host];
                    int count = Math.min(Math.min(share.applyAsInt(host), room), wanted - dealt.size());
                    for (int i = 0; i < count; i++) {
                        counts[host]++;
                        dealt.add(hosts.get(host));
                    }
                }
            }
        }

        private int free(int host) {
            return slots(host) - counts[host] - (mapping.ranksPerUnit() > 0 ? 0 : earlier(host));
        }

        private int earlier(int host) {
            return taken.getOrDefault(hosts.get(host).key(), 0);
        }

        private int slots(int index) {
            Host host = hosts.get(index);
            if (mapping.ranksPerUnit() > 0) {
                return mapping.ranksPerUnit() * (asks(host, mapping) ? units.applyAsInt(host, mapping.unit()) : 1);
            }
            return asks(host, mapping)
                    ? Math.max(1, units.applyAsInt(host, Unit.HWTHREAD) / mapping.coresPerRank())
                    : host.slots();
        }

        List<Host> numbered() {
            if (mapping.numbering() == Mapping.Numbering.AS_DEALT) {
                return dealt;
            }
            int atOnce = mapping.numbering() == Mapping.Numbering.BY_NODE ? 1 : Host.MAX_RANKS;
            List<Host> order = new ArrayList<>();
            for (int first = 0; order.size() < dealt.size(); first += atOnce) {
                for (int host = 0; host < counts.length; host++) {
                    for (int i = first; i < Math.min(counts[host], first + atOnce); i++) {
                        order.add(hosts.get(host));
                    }
                }
            }
            return order;
        }
    }
}
