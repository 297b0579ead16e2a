package dev.verba.tests.process.host;

import dev.verba.tests.support.Command;
import java.io.File;

/** Lets the tests of a host with no RDMA device also run on one that has some. */
final class RdmaDevices {
    private RdmaDevices() {}

    static Command hiddenFrom(Command job) {
        String[] devices = new File("/sys/class/infiniband").list();
        return devices == null || devices.length == 0 ? job : job.variable("VERBA_MCA_btl_rdma_if_include", "absent_0");
    }
}
