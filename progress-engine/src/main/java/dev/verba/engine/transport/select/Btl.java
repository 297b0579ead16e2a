package dev.verba.engine.transport.select;

import dev.verba.engine.params.Param;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The value of the {@code btl} parameter: which transports a rank may use. */
record Btl(String text, Set<String> allowed) {
    static final String SELF = "self";
    static final String SHM = "shm";
    static final String RDMA = "rdma";
    static final String TCP = "tcp";

    /** Best first. */
    static final List<String> ALL = List.of(SELF, SHM, RDMA, TCP);

    static final List<String> OVER_SOCKET = List.of(RDMA, TCP);

    static final Param<Btl> PARAM = new Param<>(
            "btl",
            "",
            "a list of self, shm (or vader, sm), rdma (or openib) and tcp, such as self,tcp;"
                    + " or one ^ and then those to leave out, such as ^shm,rdma",
            "The transports that may be used; all, if empty. Each link takes the first of self, shm, rdma and tcp"
                    + " that works, whatever the order here. self is always on.",
            Btl::parse);

    private static final Map<String, String> ALIASES = Map.of("vader", SHM, "sm", SHM, "openib", RDMA);

    /** Job scripts written for Open MPI leave these out. Any other unknown name is likelier a slip of the finger. */
    private static final Set<String> ONLY_IN_OPEN_MPI =
            Set.of("uct", "smcuda", "ofi", "usnic", "portals4", "ugni", "scif", "udapl", "mx");

    static Btl parse(String text) {
        String list = text.strip().toLowerCase(Locale.ROOT);
        boolean excludes = list.startsWith("^");
        Set<String> named = new HashSet<>();
        for (String item : list.substring(excludes ? 1 : 0).replace(',', ' ').split("\\s", -1)) {
            String name = ALIASES.getOrDefault(item, item);
            if (ALL.contains(name)) {
                named.add(name);
            } else if (!name.isEmpty() && !(excludes && ONLY_IN_OPEN_MPI.contains(name))) {
                throw new IllegalArgumentException("no transport is called " + name);
            }
        }
        Set<String> allowed = new HashSet<>(ALL);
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
