package dev.verba.engine.bootstrap.pmix;

import static java.lang.foreign.MemoryLayout.paddingLayout;
import static java.lang.foreign.MemoryLayout.sequenceLayout;
import static java.lang.foreign.MemoryLayout.structLayout;
import static java.lang.foreign.MemoryLayout.unionLayout;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.StructLayout;

/** Structs and constants of {@code <pmix_common.h>}, under their C names. A test checks each against the header. */
final class PmixAbi {
    static final int PMIX_SUCCESS = 0;
    static final int PMIX_ERR_LOST_CONNECTION = -61;

    /** The same in PMIx 2 and 3. */
    static final int PMIX_ERR_LOST_CONNECTION_TO_SERVER = -101;

    static final int PMIX_RANK_WILDCARD = 0xFFFFFFFE;
    static final int PMIX_GLOBAL = 3;
    static final int PMIX_BOOL = 1;
    static final int PMIX_STRING = 3;
    static final int PMIX_INT = 6;
    static final int PMIX_UINT32 = 14;
    static final int PMIX_BYTE_OBJECT = 27;

    static final String PMIX_JOB_SIZE = "pmix.job.size";
    static final String PMIX_APPNUM = "pmix.appnum";
    static final String PMIX_HOSTNAME = "pmix.hname";
    static final String PMIX_COLLECT_DATA = "pmix.collect";
    static final String PMIX_TIMEOUT = "pmix.timeout";

    static final StructLayout PROC = structLayout(
                    sequenceLayout(256, JAVA_BYTE).withName("nspace"), JAVA_INT.withName("rank"))
            .withName("pmix_proc_t");

    static final StructLayout VALUE = structLayout(
                    JAVA_SHORT.withName("type"),
                    paddingLayout(6),
                    unionLayout(
                                    JAVA_BYTE.withName("flag"),
                                    ADDRESS.withName("string"),
                                    JAVA_INT.withName("integer"),
                                    JAVA_INT.withName("uint32"),
                                    structLayout(ADDRESS.withName("bytes"), JAVA_LONG.withName("size"))
                                            .withName("bo"),
                                    sequenceLayout(3, JAVA_LONG).withName("envar"))
                            .withName("data"))
            .withName("pmix_value_t");

    static final StructLayout INFO = structLayout(
                    sequenceLayout(512, JAVA_BYTE).withName("key"),
                    JAVA_INT.withName("flags"),
                    paddingLayout(4),
                    VALUE.withName("value"))
            .withName("pmix_info_t");

    private PmixAbi() {}
}
