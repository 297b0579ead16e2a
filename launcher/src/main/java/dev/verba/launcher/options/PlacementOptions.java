package dev.verba.launcher.options;

import dev.verba.launcher.hosts.Host;
import dev.verba.launcher.hosts.Mapping;
import dev.verba.launcher.hosts.Mapping.Deal;
import dev.verba.launcher.hosts.Mapping.Numbering;
import dev.verba.launcher.hosts.Unit;
import dev.verba.launcher.options.Section.Use;
import dev.verba.launcher.site.Binding;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the many options on mapping and binding come down to. */
final class PlacementOptions {
    /** They ask for what is so anyway, or for a finer order within a host than we keep. */
    private static final Set<String> IDLE_MODIFIERS = Set.of(
            "oversubscribe", "span", "hwtcpus", "corecpus", "inherit", "noinherit", "overload-allowed", "if-supported");

    private boolean byNode;
    private boolean inRounds;
    private @Nullable Numbering numbering;
    private int ranksPerUnit;
    private Unit unit = Unit.NODE;
    private int coresPerRank;
    private @Nullable Unit boundTo;
    private int unitsBound;
    private boolean reported;

    PlacementOptions(List<Use> uses) {
        for (Use use : uses) {
            switch (use.option()) {
                case MAP_BY -> mapBy(use);
                case RANK_BY -> rankBy(use);
                case BIND_TO -> bindTo(use);
                case BIND_TO_CORE -> boundTo = Unit.CORE;
                case BY_NODE -> byNode = true;
                case ONE_PER_NODE -> perUnit(1, Unit.NODE);
                case PER_NODE, MPICH_PER_NODE -> perUnit(use.number(1, Host.MAX_RANKS), Unit.NODE);
                case PER_SOCKET -> perUnit(use.number(1, Host.MAX_RANKS), Unit.SOCKET);
                case CORES_PER_RANK -> coresPerRank = use.number(1, Host.MAX_RANKS);
                case REPORT_BINDINGS -> reported = true;
                default -> {}
            }
            inRounds |= use.option() == Option.MPICH_PER_NODE
                    || use.option() == Option.MPICH_HOSTS
                    || use.option() == Option.MPICH_HOSTFILE;
        }
    }

    Mapping mapping() {
        Deal deal = byNode ? Deal.BY_NODE : inRounds ? Deal.IN_ROUNDS : Deal.BY_SLOT;
        Numbering usual = deal == Deal.BY_SLOT ? Numbering.BY_SLOT : Numbering.AS_DEALT;
        return new Mapping(deal, numbering != null ? numbering : usual, ranksPerUnit, unit, Math.max(coresPerRank, 1));
    }

    /** Asking for some cores a rank binds to them, unless the user says otherwise. */
    Binding binding() {
        Unit to = boundTo != null ? boundTo : coresPerRank > 0 ? Unit.CORE : Unit.NODE;
        int count = to == Unit.CORE || to == Unit.HWTHREAD ? Math.max(coresPerRank, unitsBound) : unitsBound;
        return new Binding(to, Math.max(count, 1), reported);
    }

    private void perUnit(int ranks, Unit each) {
        if (ranksPerUnit != 0 && (ranksPerUnit != ranks || unit != each)) {
            throw new UsageException("The number of ranks for each host is given twice. Give it only once.");
        }
        ranksPerUnit = ranks;
        unit = each;
    }

    private void mapBy(Use use) {
        Deque<String> words = words(use);
        String policy = words.removeFirst();
        String allowed = "slot, node, core, socket, numa or ppr:N:node, and then perhaps :PE=N";
        if (policy.equals("ppr") && words.size() >= 2) {
            int ranks = Section.number(use.name() + " ppr", words.removeFirst(), 1, Host.MAX_RANKS);
            perUnit(ranks, unit(words.removeFirst(), use, allowed));
        } else if (!policy.isEmpty() && !policy.equals("slot")) {
            byNode = unit(policy, use, allowed) == Unit.NODE;
        }
        for (String modifier : words) {
            if (modifier.startsWith("pe=")) {
                coresPerRank = Section.number(use.name() + " PE", modifier.substring(3), 1, Host.MAX_RANKS);
            } else if (!IDLE_MODIFIERS.contains(modifier)) {
                throw refusal(use, allowed);
            }
        }
    }

    private void rankBy(Use use) {
        String policy = words(use).getFirst();
        boolean across = !Set.of("slot", "fill", "span").contains(policy)
                && unit(policy, use, "slot, node, core or socket") == Unit.NODE;
        numbering = across ? Numbering.BY_NODE : Numbering.BY_SLOT;
    }

    private void bindTo(Use use) {
        Deque<String> words = words(use);
        String policy = words.removeFirst();
        String allowed = "none, core, hwthread, socket or numa";
        boundTo = policy.equals("none") ? Unit.NODE : unit(policy, use, allowed);
        for (String modifier : words) {
            if (modifier.matches("[0-9]+")) {
                unitsBound = Section.number(use.name(), modifier, 1, Host.MAX_RANKS); // MPICH's core:2
            } else if (!IDLE_MODIFIERS.contains(modifier)) {
                throw refusal(use, allowed);
            }
        }
    }

    private static Deque<String> words(Use use) {
        return new ArrayDeque<>(List.of(use.value().toLowerCase(Locale.ROOT).split("[:,]", -1)));
    }

    private static Unit unit(String name, Use use, String allowed) {
        Unit named = Unit.named(name);
        if (named == null) {
            throw refusal(use, allowed);
        }
        return named;
    }

    private static UsageException refusal(Use use, String allowed) {
        return new UsageException(use.name() + " takes " + allowed + ", not \"" + use.value() + "\".");
    }
}
