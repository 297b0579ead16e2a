package dev.verba.disni;

import com.ibm.disni.verbs.IbvSendWR;
import com.ibm.disni.verbs.SVCPostSend;
import java.io.IOException;
import java.util.List;

/** A prepared list of requests for the send queue. */
final class PostSend extends SVCPostSend {
    private final WorkQueue queue;
    private final SendRequest[] requests;
    private volatile boolean valid = true;

    PostSend(WorkQueue queue, List<IbvSendWR> given) throws IOException {
        this.queue = queue;
        requests = new SendRequest[given.size()];
        int index = 0;
        for (IbvSendWR request : given) {
            requests[index++] = new SendRequest(this, queue.pair, request);
        }
        queue.prepare(requests);
    }

    @Override
    public SVCPostSend execute() throws IOException {
        Failures.checkValid(valid);
        queue.post(requests);
        return this;
    }

    @Override
    public SendWRMod getWrMod(int index) throws IOException {
        Failures.checkValid(valid);
        return DisniWorkRequest.at(requests, index);
    }

    @Override
    public boolean isValid() {
        return valid;
    }

    @Override
    public SVCPostSend free() {
        valid = false;
        return this;
    }
}
