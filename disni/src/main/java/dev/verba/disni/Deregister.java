package dev.verba.disni;

import com.ibm.disni.verbs.SVCDeregMr;
import java.io.IOException;

/** A prepared deregistration. */
final class Deregister extends SVCDeregMr {
    private final DisniMemoryRegion region;
    private volatile boolean valid = true;

    Deregister(DisniMemoryRegion region) {
        this.region = region;
    }

    @Override
    public SVCDeregMr execute() throws IOException {
        Failures.checkValid(valid);
        region.destroy();
        return this;
    }

    @Override
    public boolean isValid() {
        return valid;
    }

    @Override
    public SVCDeregMr free() {
        valid = false;
        return this;
    }
}
