package dev.verba.disni;

import com.ibm.disni.verbs.IbvWC;
import com.ibm.disni.verbs.SVCPollCq;
import java.io.IOException;

/** A prepared poll, which fills in the program's own objects. */
final class Poll extends SVCPollCq {
    private final DisniCompletionQueue queue;
    private final IbvWC[] completions;
    private final int limit;
    private int polls;
    private volatile boolean valid = true;

    Poll(DisniCompletionQueue queue, IbvWC[] completions, int limit) throws IOException {
        queue.checkOpen();
        this.queue = queue;
        this.completions = completions;
        this.limit = Math.clamp(limit, 0, completions.length);
    }

    @Override
    public SVCPollCq execute() throws IOException {
        Failures.checkValid(valid);
        polls = 0;
        polls = queue.drain(completions, limit);
        return this;
    }

    @Override
    public int getPolls() {
        return polls;
    }

    @Override
    public boolean isValid() {
        return valid;
    }

    @Override
    public SVCPollCq free() {
        valid = false;
        return this;
    }
}
