package dev.verba.disni;

import com.ibm.disni.verbs.IbvRecvWR;
import com.ibm.disni.verbs.SVCPostRecv;
import java.io.IOException;
import java.util.List;

/** A prepared list of receives. */
final class PostReceive extends SVCPostRecv {
    private final WorkQueue queue;
    private final DisniWorkRequest[] requests;
    private volatile boolean valid = true;

    PostReceive(WorkQueue queue, List<IbvRecvWR> given) throws IOException {
        this.queue = queue;
        requests = new DisniWorkRequest[given.size()];
        int index = 0;
        for (IbvRecvWR request : given) {
            requests[index++] =
                    new DisniWorkRequest(this, request.getWr_id(), request.getSg_list(), request.getNum_sge());
        }
        queue.prepare(requests);
    }

    @Override
    public SVCPostRecv execute() throws IOException {
        Failures.checkValid(valid);
        queue.post(requests);
        return this;
    }

    @Override
    public RecvWRMod getWrMod(int index) throws IOException {
        Failures.checkValid(valid);
        return DisniWorkRequest.at(requests, index);
    }

    @Override
    public boolean isValid() {
        return valid;
    }

    @Override
    public SVCPostRecv free() {
        valid = false;
        return this;
    }
}
