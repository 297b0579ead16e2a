package dev.verba.launcher.options;

import dev.verba.launcher.hosts.Host;
import dev.verba.launcher.hosts.Mapping;
import dev.verba.launcher.hosts.Mapping.Deal;
import dev.verba.launcher.hosts.Mapping.Numbering;
import dev.verba.launcher.hosts.Unit;
import dev.verba.launcher.options.Section.Use;
import dev.verba.launcher.site.Binding.Spread;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the many options on mapping and ranking come down to. Of two that give a policy, the later holds. */
final class MappingOptions {
    private static final String POLICIES = "slot, node, core, hwthread, socket, numa, l2cache, l3cache, seq,"
            + " ppr:N:UNIT, pe-list=LIST or rankfile:FILE=NAME, and then perhaps :PE=N, :SPAN, :NOLOCAL,"
            + " :NOOVERSUBSCRIBE or :HWTCPUS";

    /** They ask for what is so anyway. */
    private static final Set<String> IDLE_MODIFIERS =
            Set.of("inherit", "noinherit", "display", "displaydevel", "displayalloc");

    /** The values of these two have commas, or letters whose case counts. */
    private static final Pattern WITH_TEXT = Pattern.compile("(?i)(?:^|[:,])(?:file=([^:]*)|pe-list=([^:]*))");

    private boolean byNode;
    private boolean sequential;
    private boolean inRounds;
    private boolean byMachinefile;
    private boolean evensOut;
    private boolean spans;
    private boolean strict;
    private int ranksPerUnit;
    private @Nullable Unit counting;
    private int unitsEach = 1;
    private @Nullable Use ranking;
    private @Nullable Use defaultSlots;
    private @Nullable Use policy;

    /** The part of a host that ranks are mapped to. */
    Unit unit = Unit.NODE;

    int coresPerRank;
    boolean threadsAreCpus;
    boolean skipsThisHost;
    boolean inListOrder;

    @Nullable
    Use cpuList;

    @Nullable
    String rankfile;

    @Nullable
    String sequenceFile;

    MappingOptions(List<Use> uses) {
        for (Use use : uses) {
            switch (use.option()) {
                case MAP_BY -> mapBy(use);
                case RANK_BY -> ranking = use;
                case BY_NODE -> over(Unit.NODE, use);
                case BY_SLOT -> over(null, use);
                case BY_CORE -> over(Unit.CORE, use);
                case BY_SOCKET -> over(Unit.SOCKET, use);
                case ONE_PER_NODE -> perUnit(1, Unit.NODE);
                case PER_NODE, MPICH_PER_NODE -> perUnit(use.number(1, Host.MAX_RANKS), Unit.NODE);
                case PER_SOCKET -> perUnit(use.number(1, Host.MAX_RANKS), Unit.SOCKET);
                case PER_UNIT -> mapBy(new Use(use.option(), use.name(), List.of("ppr:" + use.value())));
                case CORES_PER_RANK -> coresPerRank = use.number(1, Host.MAX_RANKS);
                case HWTHREAD_CPUS -> threadsAreCpus = true;
                case CPU_SET -> cpuList = use;
                case RANKFILE -> rankfile = use.value();
                case NOT_HERE -> skipsThisHost = true;
                case OVERSUBSCRIBE -> modify("oversubscribe", use);
                case NO_OVERSUBSCRIBE -> strict = true;
                case DEFAULT_SLOTS -> defaultSlots = use;
                case MPICH_HOSTS, MPICH_HOSTFILE -> inRounds = true;
                case MACHINEFILE -> byMachinefile = !use.name().startsWith("--"); // MPICH knows only one dash.
                default -> {}
            }
            inRounds |= use.option() == Option.MPICH_PER_NODE;
        }
        if (rankfile != null
                && (byNode
                        || sequential
                        || unit != Unit.NODE
                        || ranksPerUnit > 0
                        || coresPerRank > 1
                        || cpuList != null)) {
            throw new UsageException("A rankfile places and binds every rank itself. Leave out the other mapping.");
        }
    }

    boolean countsPerUnit() {
        return ranksPerUnit > 0;
    }

    /**
     * @param byNodeFile whether the hosts come from a scheduler's list of slots alone, whose order then holds
     * @param withColons whether the hostfile gives counts as only MPICH does
     */
    Mapping mapping(boolean byNodeFile, boolean withColons) {
        Unit counted = ranksPerUnit > 0 && counting != null ? counting : spans ? unit : Unit.NODE;
        Deal deal = Deal.BY_SLOT;
        if (sequential) {
            deal = Deal.SEQUENTIAL;
        } else if (byNode || (spans && unit != Unit.NODE && ranksPerUnit == 0)) {
            deal = Deal.BY_NODE;
        } else if (inRounds) {
            deal = Deal.IN_ROUNDS;
        } else if (policy == null && ranksPerUnit == 0 && (byNodeFile || byMachinefile)) {
            // Open MPI takes more ranks than slots only if it is told to.
            deal = evensOut || !(byNodeFile || withColons) ? Deal.BY_LINE : Deal.IN_ROUNDS;
        }
        Numbering numbering = deal == Deal.BY_SLOT ? Numbering.BY_SLOT : Numbering.AS_DEALT;
        Unit rankUnit = Unit.NODE;
        if (ranking != null) {
            boolean across = ranking.parts().contains("span");
            rankUnit = across ? rankedUnit(ranking) : Unit.NODE;
            numbering = across || (Unit.named(ranking.parts().getFirst()) == Unit.NODE)
                    ? Numbering.BY_NODE
                    : Numbering.BY_SLOT;
        }
        return new Mapping(deal, numbering, ranksPerUnit, counted, rankUnit, slots());
    }

    Spread spread() {
        boolean counted = ranksPerUnit > 0 && counting == unit && unit != Unit.NODE;
        Unit numberedBy = null;
        if (ranking != null) {
            Unit ranked = rankedUnit(ranking);
            boolean asMapped = ranked == Unit.NODE || (ranked == unit && !counted);
            if (ranking.parts().contains("fill")) {
                numberedBy = Unit.NODE;
            } else if (!asMapped) {
                numberedBy = ranked.compareTo(Unit.CORE) >= 0 && ranked != unit ? Unit.NODE : ranked;
            }
        }
        return new Spread(unit, unitsEach, counted ? ranksPerUnit : 1, numberedBy);
    }

    private Unit rankedUnit(Use use) {
        String allowed = "slot, node, fill, span, core, socket or numa, and then perhaps :SPAN or :FILL";
        List<String> parts = use.parts();
        if (!Set.of("span", "fill").containsAll(parts.subList(1, parts.size()))) {
            throw use.refusal(allowed);
        }
        return switch (parts.getFirst()) {
            case "slot" -> Unit.NODE;
            case "fill", "span" -> unit;
            default -> unit(parts.getFirst(), use, allowed);
        };
    }

    private Mapping.Slots slots() {
        String given = defaultSlots == null ? "none" : defaultSlots.parts().getFirst();
        if (defaultSlots == null || given.equals("none")) {
            Unit cpu = coresPerRank > 0 && !threadsAreCpus ? Unit.CORE : Unit.HWTHREAD;
            return new Mapping.Slots(0, cpu, Math.max(coresPerRank, 1), strict);
        } else if (given.matches("[0-9]+")) {
            return new Mapping.Slots(defaultSlots.number(1, Host.MAX_RANKS), Unit.NODE, 1, strict);
        }
        Unit each = unit(given.replaceFirst("s$", ""), defaultSlots, "a number, cores, hwthreads, sockets or numas");
        return new Mapping.Slots(0, each, each.compareTo(Unit.CORE) >= 0 ? Math.max(coresPerRank, 1) : 1, strict);
    }

    private void perUnit(int ranks, Unit each) {
        if (ranksPerUnit != 0 && (ranksPerUnit != ranks || counting != each)) {
            throw new UsageException("The number of ranks for each host is given twice. Give it only once.");
        }
        ranksPerUnit = ranks;
        counting = each;
        unit = each == Unit.NODE ? unit : each;
    }

    /** A null unit is the slot. */
    private void over(@Nullable Unit each, Use use) {
        policy = use;
        sequential = false;
        byNode = each == Unit.NODE;
        unit = counting != null && counting != Unit.NODE ? counting : each == null ? Unit.NODE : each;
    }

    private void mapBy(Use use) {
        String file = null;
        Matcher text = WITH_TEXT.matcher(use.value());
        while (text.find()) {
            file = text.group(1) != null ? text.group(1) : file;
            cpuList = text.group(2) != null ? new Use(Option.CPU_SET, use.name(), List.of(text.group(2))) : cpuList;
        }
        Deque<String> words = new ArrayDeque<>(
                List.of(text.replaceAll("").strip().toLowerCase(Locale.ROOT).split("[:,]", -1)));
        String name = words.removeFirst();
        if (name.equals("ppr") && words.size() >= 2) {
            int ranks = Section.number(use.name() + " ppr", words.removeFirst(), 1, Host.MAX_RANKS);
            perUnit(ranks, unit(words.removeFirst(), use, POLICIES));
        } else if (name.equals("rankfile") && file != null) {
            rankfile = file;
        } else if (name.equals("seq") || name.equals("sequential")) {
            over(null, use);
            sequential = true;
            sequenceFile = file;
        } else if (file != null) {
            throw use.refusal(POLICIES);
        } else if (name.startsWith("pe=")) {
            words.addFirst(name);
        } else if (!name.isEmpty()) {
            over(name.equals("slot") || name.equals("machine") ? null : unit(name, use, POLICIES), use);
        }
        words.forEach(modifier -> modify(modifier, use));
    }

    private void modify(String modifier, Use use) {
        switch (modifier) {
            case "span" -> spans = true;
            case "oversubscribe" -> {
                strict = false;
                evensOut = true;
            }
            case "nooversubscribe" -> strict = true;
            case "nolocal" -> skipsThisHost = true;
            case "hwtcpus" -> threadsAreCpus = true;
            case "corecpus" -> threadsAreCpus = false;
            case "ordered" -> inListOrder = true;
            default -> {
                if (modifier.startsWith("pe=")) {
                    coresPerRank = Section.number(use.name() + " PE", modifier.substring(3), 1, Host.MAX_RANKS);
                } else if (modifier.matches("[0-9]+") && unit != Unit.NODE) {
                    unitsEach = Section.number(use.name(), modifier, 1, Host.MAX_RANKS); // MPICH's core:2
                } else if (!IDLE_MODIFIERS.contains(modifier)) {
                    throw use.refusal(POLICIES);
                }
            }
        }
    }

    static Unit unit(String name, Use use, String allowed) {
        Unit named = Unit.named(name);
        if (named == null) {
            throw use.refusal(allowed);
        }
        return named;
    }
}
