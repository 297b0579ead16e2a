package dev.verba.disni;

import com.ibm.disni.verbs.SVCReqNotify;
import java.io.IOException;

/** A prepared request for an event at a queue's next completion. */
final class RequestNotification extends SVCReqNotify {
    private final DisniCompletionQueue queue;
    private final boolean solicitedOnly;
    private volatile boolean valid = true;

    RequestNotification(DisniCompletionQueue queue, boolean solicitedOnly) throws IOException {
        queue.checkOpen();
        this.queue = queue;
        this.solicitedOnly = solicitedOnly;
    }

    @Override
    public SVCReqNotify execute() throws IOException {
        Failures.checkValid(valid);
        queue.arm(solicitedOnly);
        return this;
    }

    @Override
    public boolean isValid() {
        return valid;
    }

    @Override
    public SVCReqNotify free() {
        valid = false;
        return this;
    }
}
