package dev.verba.tools.profile;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** The operations that only look at a handle or build one. They would crowd out the rows that say where the time goes. */
final class LocalOperations {
    private static final Pattern NAMES = Pattern.compile("""
            MPIX?_(
                (Type|Group|Info|Op|Status|Error|T|Add|Remove|Dims|Topo|Session_get)_.*
              | .*_(attr|keyval|errhandler|get_name|set_name|get_info|get_group|get_failed|is_revoked)
              | Comm_(rank|size|group|compare|remote_group|remote_size|test_inter|get_parent)
              | (Cart|Graph|Dist_graph)_(coords|get|map|rank|shift|neighbors.*)
              | File_get_(amode|atomicity|byte_offset|position|type_extent|view)
              | Get_(address|count|elements.*|hw_resource_info|library_version|processor_name|version)
              | Wtime|Wtick|Initialized|Finalized|Query_thread|Is_thread_main|Test_cancelled|Request_free
              | Pack_size|Pack_external_size|Win_shared_query
            )""", Pattern.COMMENTS);

    private final Map<String, Boolean> known = new ConcurrentHashMap<>();

    boolean contains(String operation) {
        Boolean local = known.get(operation);
        return local != null ? local : known.computeIfAbsent(operation, NAMES.asMatchPredicate()::test);
    }
}
