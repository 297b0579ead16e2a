package dev.verba.launcher.hosts;

import dev.verba.engine.params.TextFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads a file with one host a line, as Open MPI writes it ({@code a slots=4}) or as MPICH does ({@code a:4}). */
public final class Hostfile {
    static final int MAX_MEBIBYTES = 16;

    private Hostfile() {}

    public static List<Host> read(String file, int defaultSlots) {
        return parse(text(file), file, defaultSlots);
    }

    public static String text(String file) {
        try {
            return TextFile.read(file, MAX_MEBIBYTES);
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private static HostException unreadable(IOException cause) {
        return new HostException("Cannot read the hostfile " + cause.getMessage() + ".");
    }

    /**
     * {@return the hosts, in the order of their lines}
     *
     * @param defaultSlots for a line that gives none
     */
    public static List<Host> parse(String text, String file, int defaultSlots) {
        String plain;
        try {
            plain = TextFile.plain(text, file);
        } catch (IOException e) {
            throw unreadable(e);
        }
        List<Host> hosts = new ArrayList<>();
        int number = 0;
        for (String line : withoutComments(plain, file).split("\n", -1)) {
            number++;
            if (!line.isBlank()) {
                hosts.add(host(line, defaultSlots, file + ", line " + number));
            }
        }
        if (hosts.isEmpty()) {
            throw new HostException("The hostfile " + file + " names no host.");
        }
        return hosts;
    }

    /** Keeps the line ends, so that lines keep their numbers. */
    static String withoutComments(String text, String file) {
        StringBuilder kept = new StringBuilder();
        for (int at = 0; at < text.length(); ) {
            if (text.startsWith("#", at) || text.startsWith("//", at)) {
                int end = text.indexOf('\n', at);
                at = end < 0 ? text.length() : end;
            } else if (text.startsWith("/*", at)) {
                int end = text.indexOf("*/", at + 2);
                if (end < 0) {
                    throw new HostException("The file " + file + " opens a comment with /* and never closes it.");
                }
                kept.append(text.substring(at, end).replaceAll("[^\n]+", " "));
                at = end + 2;
            } else {
                kept.append(text.charAt(at++));
            }
        }
        return kept.toString();
    }

    /** {@return the line with one space between words, and none around an equals sign} */
    static String tidy(String line) {
        return line.strip().replaceAll("\\s+", " ").replaceAll(" ?= ?", "=");
    }

    private static Host host(String line, int defaultSlots, String origin) {
        String[] words = tidy(line).split(" ", -1);
        Map<String, String> fields = new HashMap<>();
        for (int i = 1; i < words.length; i++) {
            String[] nameAndValue = words[i].split("=", 2);
            String field = nameAndValue.length == 2 ? field(nameAndValue[0]) : "";
            if (field.isEmpty()) {
                throw new HostException(origin + ": \"" + words[i] + "\" is not understood. A line has one host, and"
                        + " then any of slots=N, max_slots=N, user=NAME, port=N and binding=POLICY.");
            }
            if (fields.put(field, nameAndValue[1]) != null) {
                throw new HostException(origin + ": " + field + " is given twice.");
            }
        }
        String most = fields.get("max_slots");
        String stated = fields.get("slots");
        String user = fields.get("user");
        int maxSlots = most == null ? Host.MAX_RANKS : HostList.slots(most, origin);
        int slots = most == null ? defaultSlots : maxSlots;
        if (stated != null) {
            slots = HostList.slots(stated, origin);
        }
        Host host = HostList.host(words[0], slots, origin);
        if (stated != null && host.slots() != slots) {
            throw new HostException(origin + ": " + words[0] + " and slots=" + stated + " disagree. Keep one.");
        }
        if (host.slots() > maxSlots) {
            throw new HostException(origin + ": " + host.slots() + " slots are more than max_slots=" + most + ".");
        }
        String port = fields.getOrDefault("port", "");
        if (fields.containsKey("port") && !(port.matches("[1-9][0-9]{0,4}") && Integer.parseInt(port) < 1 << 16)) {
            throw new HostException(origin + ": the port must be a number from 1 to 65535, not \"" + port + "\".");
        }
        return new Host(
                host.name(),
                user == null ? host.user() : HostList.user(user, origin),
                port,
                fields.getOrDefault("binding", ""),
                host.slots(),
                maxSlots);
    }

    /** {@return the usual name of a field, or nothing if there is no such field} */
    private static String field(String name) {
        return switch (name.toLowerCase(Locale.ROOT).replace('-', '_')) {
            case "slots", "cpu", "count" -> "slots";
            case "max_slots", "slots_max" -> "max_slots";
            case "user", "username" -> "user";
            case "port" -> "port";
            case "binding" -> "binding";
            case "ifhn" -> "ifhn"; // MPICH's name for the host's network, where ranks here offer all of theirs.
            default -> "";
        };
    }
}
