package dev.verba.transport.rdma.verbs;

import java.math.BigDecimal;

/**
 * What the kernel says of a port's speed, its place in the host and its purpose.
 *
 * @param megabits its rate per second, or 0 if that is not known
 * @param distance from the nearest processor that this process may use, in the firmware's units
 * @param management whether it leads only to switches that the host manages
 * @param trafficClass the one that the site has set for the port
 */
public record PortSite(long megabits, int numaNode, int distance, boolean management, int trafficClass) {
    public static final int NOT_SAID = -1;

    /** The distance within a NUMA node. */
    public static final int LOCAL = 10;

    public static final PortSite UNKNOWN = new PortSite(0, NOT_SAID, LOCAL, false, NOT_SAID);

    public String describe() {
        return (megabits == 0
                        ? "unknown rate"
                        : BigDecimal.valueOf(megabits, 3).stripTrailingZeros().toPlainString() + " Gb/s")
                + (numaNode == NOT_SAID ? "" : ", NUMA node " + numaNode + " at distance " + distance)
                + (management ? ", for managing switches" : "");
    }
}
