package dev.verba.disni;

import com.ibm.disni.verbs.RdmaCm;
import com.ibm.disni.verbs.RdmaProvider;
import com.ibm.disni.verbs.RdmaVerbs;

/** What DiSNI's {@code RdmaProviderNat} is here. No library is loaded until a program makes an event channel. */
public class Provider extends RdmaProvider {
    /** The version of libdisni that goes with DiSNI 2.1. */
    private static final int VERSION = 32;

    private final RdmaCm connections = new ConnectionCalls();
    private final RdmaVerbs verbs = new VerbCalls();

    protected Provider() {}

    @Override
    public RdmaCm openCm() {
        return connections;
    }

    @Override
    public RdmaVerbs openVerbs() {
        return verbs;
    }

    @Override
    public int getVersion() {
        return VERSION;
    }
}
