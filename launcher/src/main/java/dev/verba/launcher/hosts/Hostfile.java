package dev.verba.launcher.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads a file with one host a line, as Open MPI writes it ({@code a slots=4}) or as MPICH does ({@code a:4}). */
public final class Hostfile {
    private static final int MAX_BYTES = 16 << 20;

    private Hostfile() {}

    /**
     * {@return the hosts, in the order of their lines}
     *
     * @param defaultSlots for a line that gives none
     */
    public static List<Host> read(String file, int defaultSlots) {
        try (InputStream in = new FileInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new HostException("The hostfile " + file + " is larger than the limit of 16 MiB.");
            }
            return parse(new String(bytes, UTF_8), file, defaultSlots);
        } catch (IOException e) {
            throw new HostException("Cannot read the hostfile " + e.getMessage() + ".");
        }
    }

    public static List<Host> parse(String text, String file, int defaultSlots) {
        if (text.indexOf('\0') >= 0) {
            throw new HostException("The hostfile " + file + " is not UTF-8 text. Save it as UTF-8.");
        }
        // Editors add byte-order marks, and text pasted from web pages brings no-break spaces.
        String plain = text.replace('\uFEFF', ' ').replace('\u00A0', ' ').replace("\r\n", "\n");
        List<Host> hosts = new ArrayList<>();
        int number = 0;
        for (String line : withoutComments(plain.replace('\r', '\n'), file).split("\n", -1)) {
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
    private static String withoutComments(String text, String file) {
        StringBuilder kept = new StringBuilder();
        for (int at = 0; at < text.length(); ) {
            if (text.startsWith("#", at) || text.startsWith("//", at)) {
                int end = text.indexOf('\n', at);
                at = end < 0 ? text.length() : end;
            } else if (text.startsWith("/*", at)) {
                int end = text.indexOf("*/", at + 2);
                if (end < 0) {
                    throw new HostException("The hostfile " + file + " opens a comment with /* and never closes it.");
                }
                kept.append(text.substring(at, end).replaceAll("[^\n]+", " "));
                at = end + 2;
            } else {
                kept.append(text.charAt(at++));
            }
        }
        return kept.toString();
    }

    private static Host host(String line, int defaultSlots, String origin) {
        String[] words =
                line.strip().replaceAll("\\s+", " ").replaceAll(" ?= ?", "=").split(" ", -1);
        Map<String, String> fields = new HashMap<>();
        for (int i = 1; i < words.length; i++) {
            String[] nameAndValue = words[i].split("=", 2);
            String field = nameAndValue.length == 2 ? field(nameAndValue[0]) : "";
            if (field.isEmpty()) {
                throw new HostException(origin + ": \"" + words[i] + "\" is not understood. A line has one host, and"
                        + " then any of slots=N, max_slots=N and user=NAME.");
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
        return new Host(host.name(), user == null ? host.user() : HostList.user(user, origin), host.slots(), maxSlots);
    }

    /** {@return the usual name of a field, or nothing if there is no such field} */
    private static String field(String name) {
        return switch (name.toLowerCase(Locale.ROOT).replace('-', '_')) {
            case "slots", "cpu", "count" -> "slots";
            case "max_slots", "slots_max" -> "max_slots";
            case "user", "username" -> "user";
            case "binding" -> "binding"; // MPICH's. It and the next have no effect.
            case "ifhn" -> "ifhn";
            default -> "";
        };
    }
}
