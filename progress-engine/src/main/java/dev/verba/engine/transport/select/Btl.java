package dev.verba.engine.transport.select;

import dev.verba.engine.params.Param;
import dev.verba.engine.transport.TransportProvider;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The value of the {@code btl} parameter: which transports a rank may use. */
record Btl(String text, Set<String> allowed) {
    static final String SELF = "self";

    /** Job scripts written for Open MPI leave these out. Any other unknown name is likelier a slip of the finger. */
    private static final Set<String> ONLY_IN_OPEN_MPI =
            Set.of("uct", "smcuda", "ofi", "usnic", "portals4", "ugni", "scif", "udapl", "mx");

    /** {@return the parameter, as it is with these providers, best first} */
    static Param<Btl> param(List<TransportProvider> providers) {
        Map<String, String> bySpelling = new HashMap<>(Map.of(SELF, SELF));
        List<String> names = new ArrayList<>(List.of(SELF));
        List<String> spelled = new ArrayList<>(names);
        for (TransportProvider provider : providers) {
            String name = provider.name();
            List<String> aliases = provider.aliases();
            names.add(name);
            spelled.add(aliases.isEmpty() ? name : name + " (or " + String.join(", ", aliases) + ")");
            bySpelling.put(name, name);
            for (String alias : aliases) {
                bySpelling.putIfAbsent(alias, name);
            }
        }
        return new Param<>(
                "btl",
                "",
                "a list of " + inWords(spelled)
                        + ", such as self,tcp; or one ^ and then those to leave out, such as ^shm,rdma",
                "The transports that may be used; all, if empty. Each link takes the first of " + inWords(names)
                        + " that works, whatever the order here. self is always on.",
                text -> parse(text, bySpelling));
    }

    private static String inWords(List<String> items) {
        String allButLast = String.join(", ", items.subList(0, items.size() - 1));
        return allButLast.isEmpty() ? items.getLast() : allButLast + " and " + items.getLast();
    }

    private static Btl parse(String text, Map<String, String> bySpelling) {
        String list = text.strip().toLowerCase(Locale.ROOT);
        boolean excludes = list.startsWith("^");
        Set<String> named = new HashSet<>();
        for (String item : list.substring(excludes ? 1 : 0).replace(',', ' ').split("\\s", -1)) {
            String name = bySpelling.get(item);
            if (name != null) {
                named.add(name);
            } else if (!item.isEmpty() && !(excludes && ONLY_IN_OPEN_MPI.contains(item))) {
                throw new IllegalArgumentException("no transport is called " + item);
            }
        }
        Set<String> allowed = new HashSet<>(bySpelling.values());
        if (excludes) {
            allowed.removeAll(named);
        } else if (!named.isEmpty()) {
            allowed.retainAll(named);
        }
        allowed.add(SELF);
        return new Btl(text.strip(), Set.copyOf(allowed));
    }

    boolean allows(String transport) {
        return allowed.contains(transport);
    }

    /** {@return the reason to give for a transport that this value does not allow} */
    String exclusion() {
        return "left out by btl \"" + text + "\"";
    }
}
