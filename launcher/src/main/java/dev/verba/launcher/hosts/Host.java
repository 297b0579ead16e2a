package dev.verba.launcher.hosts;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A host as a list names it.
 *
 * @param user whom to log in as, or empty
 * @param port where to log in, or empty
 * @param binding its own policy, as MPICH's hostfiles give it, or empty
 * @param slots how many ranks it takes before the next host gets any, or {@link #CORES}
 * @param maxSlots how many it takes at most
 */
public record Host(String name, String user, String port, String binding, int slots, int maxSlots) {
    /** One slot for each processor, which only the host itself can count. */
    public static final int CORES = -1;

    public static final int MAX_RANKS = 4096;
    static final int MAX_HOSTS = 1 << 16;

    public Host(String name, int slots) {
        this(name, "", "", "", slots, MAX_RANKS);
    }

    /** {@return what tells it from other hosts: its whole name, in either case} */
    public String key() {
        return name.toLowerCase(Locale.ROOT);
    }

    public Host withSlots(int count) {
        return new Host(name, user, port, binding, count, maxSlots);
    }

    Host named(String other) {
        return new Host(other, user, port, binding, slots, maxSlots);
    }

    /** {@return this mention of a known host, under that one's name and with what only that one says} */
    Host within(Host known) {
        return new Host(
                known.name,
                user.isEmpty() ? known.user : user,
                port.isEmpty() ? known.port : port,
                binding.isEmpty() ? known.binding : binding,
                slots == CORES ? known.slots : slots,
                Math.min(known.maxSlots, maxSlots));
    }

    /** {@return each host once, at its first place, with the slots of all its mentions} */
    public static List<Host> merge(List<Host> mentions) {
        return new ArrayList<>(byKey(mentions).values());
    }

    static Map<String, Host> byKey(List<Host> mentions) {
        Map<String, Host> hosts = new LinkedHashMap<>();
        for (Host mention : mentions) {
            Host earlier = hosts.get(mention.key());
            hosts.put(mention.key(), earlier == null ? mention : earlier.plus(mention));
        }
        return hosts;
    }

    /** A host that is listed again and again, as in a scheduler's node file, has one slot for each time. */
    private Host plus(Host other) {
        int sum = (slots == CORES ? 1 : slots) + (other.slots == CORES ? 1 : other.slots);
        return new Host(
                name,
                agreed("users", user, other.user),
                agreed("ports", port, other.port),
                bindingWith(other),
                Math.min(sum, MAX_RANKS),
                Math.min(maxSlots + other.maxSlots, MAX_RANKS));
    }

    /** Each line's list of CPUs is for that line's ranks. */
    private String bindingWith(Host other) {
        return binding.startsWith("user:") && other.binding.startsWith("user:") && !binding.equals(other.binding)
                ? binding + "," + other.binding.substring("user:".length())
                : agreed("bindings", binding, other.binding);
    }

    private String agreed(String what, String one, String other) {
        if (!one.isEmpty() && !other.isEmpty() && !one.equals(other)) {
            throw new HostException(
                    "The host " + name + " is listed with two " + what + ", " + one + " and " + other + ". Keep one.");
        }
        return one.isEmpty() ? other : one;
    }
}
