package dev.verba.disni;

import com.ibm.disni.verbs.IbvSge;
import com.ibm.disni.verbs.SVCPostRecv;
import com.ibm.disni.verbs.StatefulVerbCall;
import dev.verba.transport.rdma.verbs.RequestChain;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A copy of a work request as it was when its call was prepared. This much is all that a receive has. */
class DisniWorkRequest implements SVCPostRecv.RecvWRMod {
    final Entry[] entries;

    /** How many of the entries count: {@code num_sge}. */
    final int entryCount;

    long id;

    private final StatefulVerbCall<?> call;

    DisniWorkRequest(StatefulVerbCall<?> call, long id, @Nullable List<IbvSge> given, int entryCount)
            throws IOException {
        this.call = call;
        this.id = id;
        this.entryCount = entryCount;
        entries = new Entry[given == null ? 0 : given.size()];
        if (entryCount < 0 || entryCount > entries.length) {
            throw new IOException(
                    "A request's num_sge is " + entryCount + ", but its list has " + entries.length + " entries.");
        }
        if (given != null) {
            int index = 0;
            for (IbvSge entry : given) {
                entries[index++] = new Entry(this, entry);
            }
        }
    }

    static <T extends DisniWorkRequest> T at(T[] requests, int index) throws IOException {
        if (index < 0 || index >= requests.length) {
            throw new IOException("There is no request " + index + ": the call has " + requests.length + ".");
        }
        return requests[index];
    }

    void appendTo(RequestChain chain) throws IOException {
        chain.addRequest(id, entryCount);
        for (int index = 0; index < entryCount; index++) {
            entries[index].appendTo(chain);
        }
    }

    /** For DiSNI's setters, which cannot throw an {@link IOException}. */
    final void checkValid() {
        if (!call.isValid()) {
            throw new IllegalStateException(Failures.FREED);
        }
    }

    @Override
    public long getWr_id() {
        return id;
    }
}
