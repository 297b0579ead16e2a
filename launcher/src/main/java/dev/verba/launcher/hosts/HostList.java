package dev.verba.launcher.hosts;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads hosts written as {@code [user@]name[:slots]}. An IPv6 address needs brackets only before a count. */
public final class HostList {
    /** Neither a user nor a name begins with a hyphen, which ssh would take for an option. */
    private static final String USER = "\\w[\\w.@\\\\$-]{0,254}";

    private static final Pattern HOST = Pattern.compile("(?:(?<user>" + USER + ")@)?"
            + "(?:(?:(?<name>\\w[\\w.-]{0,254})|\\[(?<bracketed>[\\w:][\\w:.%-]{1,63})])(?::(?<slots>[^:]*))?"
            + "|(?<address>\\p{XDigit}{0,4}:\\p{XDigit}{0,4}:[\\w:.%-]{0,60}))");

    /** Open MPI's ways to pick from other hosts: the third, two empty ones, all empty ones, and all but one. */
    private static final Pattern RELATIVE =
            Pattern.compile("(?i)\\+n[0-9]{1,6}|\\+e(:[0-9]{1,6})?|!?\\^\\w[\\w.-]{0,254}");

    private HostList() {}

    static boolean isRelative(Host host) {
        return host.name().startsWith("+") || host.name().startsWith("^");
    }

    /** {@return the hosts of a list with commas, in the order of their mention, which gives one slot unless it says more} */
    public static List<Host> parse(String list) {
        List<Host> hosts = new ArrayList<>();
        for (String word : list.split("[,\\s]+", -1)) {
            if (!word.isEmpty()) {
                // A ! before the first name leaves out the whole list.
                boolean negated = list.strip().startsWith("!^") && !hosts.isEmpty() && !word.contains("^");
                hosts.add(host(negated ? "^" + word : word, word.startsWith("+") ? Host.CORES : 1, "--host"));
            }
        }
        if (hosts.isEmpty()) {
            throw new HostException("--host names no host. Write --host a,b or, with slots, --host a:4,b:4.");
        }
        return hosts;
    }

    static Host host(String word, int defaultSlots, String origin) {
        if (RELATIVE.matcher(word).matches()) {
            return new Host(word.replace("!", "").toLowerCase(Locale.ROOT), defaultSlots);
        }
        Matcher parts = HOST.matcher(word);
        if (!parts.matches()) {
            throw new HostException(origin + ": \"" + word + "\" is not a host. Write NAME, NAME:SLOTS or USER@NAME.");
        }
        String name = parts.group("name") != null ? parts.group("name") : parts.group("bracketed");
        String slots = parts.group("slots");
        int count = defaultSlots;
        if (slots != null) {
            count = slots.equals("*") || slots.equalsIgnoreCase("auto") ? Host.CORES : slots(slots, origin);
        }
        return new Host(
                name != null ? name : parts.group("address"),
                parts.group("user") != null ? parts.group("user") : "",
                "",
                "",
                count,
                Host.MAX_RANKS);
    }

    static int slots(String text, String origin) {
        if (!text.matches("[0-9]{1,9}") || Integer.parseInt(text) > Host.MAX_RANKS) {
            throw new HostException(
                    origin + ": the slots must be a number from 0 to " + Host.MAX_RANKS + ", not \"" + text + "\".");
        }
        return Integer.parseInt(text);
    }

    static String user(String text, String origin) {
        if (!text.matches(USER)) {
            throw new HostException(origin + ": \"" + text + "\" is not a user's name.");
        }
        return text;
    }
}
