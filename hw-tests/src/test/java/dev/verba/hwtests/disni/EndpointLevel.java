package dev.verba.hwtests.disni;

import static dev.verba.hwtests.disni.Checks.same;

import com.ibm.disni.RdmaActiveEndpoint;
import com.ibm.disni.RdmaActiveEndpointGroup;
import com.ibm.disni.RdmaEndpoint;
import com.ibm.disni.RdmaEndpointGroup;
import com.ibm.disni.RdmaPassiveEndpointGroup;
import com.ibm.disni.verbs.IbvWC;
import com.ibm.disni.verbs.RdmaCmId;
import com.ibm.disni.verbs.SVCPollCq;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** The conversation between endpoints: passive ones, which poll, or active ones, which a thread of the group calls. */
final class EndpointLevel {
    private static final int GROUP_TIMEOUT_MILLIS = 50;

    interface Talker {
        Conversation conversation();
    }

    private EndpointLevel() {}

    static RdmaEndpointGroup<? extends RdmaEndpoint> newGroup(boolean active) throws IOException {
        if (active) {
            var group = new RdmaActiveEndpointGroup<Active>(GROUP_TIMEOUT_MILLIS, false, 16, 4, 64);
            group.init((id, serverSide) -> new Active(group, id, serverSide));
            return group;
        }
        var group = new RdmaPassiveEndpointGroup<Passive>(GROUP_TIMEOUT_MILLIS, 16, 4, 64);
        group.init((id, serverSide) -> new Passive(group, id, serverSide));
        return group;
    }

    static void serve(boolean active, InetSocketAddress address) throws Exception {
        RdmaEndpointGroup<? extends RdmaEndpoint> group = newGroup(active);
        RdmaEndpoint endpoint = group.createServerEndpoint().bind(address, 10).accept();
        Conversation conversation = ((Talker) endpoint).conversation();
        conversation.serve();
        while (!endpoint.isClosed()) {
            Thread.sleep(10);
        }
        group.close();
        conversation.deregister();
    }

    /** {@return false if nothing listens yet} */
    static boolean visit(boolean active, InetSocketAddress server) throws Exception {
        RdmaEndpointGroup<? extends RdmaEndpoint> group = newGroup(active);
        RdmaEndpoint endpoint = group.createEndpoint();
        boolean listening = true;
        try {
            endpoint.connect(server, RawEnd.TIMEOUT_MILLIS);
        } catch (IOException e) {
            if (!e.getMessage().contains("nothing listens")) {
                throw e;
            }
            listening = false;
        }
        Conversation conversation = ((Talker) endpoint).conversation();
        if (listening) {
            same(server, endpoint.getDstAddr());
            conversation.visit();
            conversation.readBeyondTheWindow();
        }
        endpoint.close();
        group.close();
        conversation.deregister();
        return listening;
    }

    private static final class Passive extends RdmaEndpoint implements Talker {
        private Conversation conversation;

        Passive(RdmaPassiveEndpointGroup<Passive> group, RdmaCmId id, boolean serverSide) throws IOException {
            super(group, id, serverSide);
        }

        @Override
        protected synchronized void init() throws IOException {
            IbvWC[] one = {new IbvWC()};
            SVCPollCq poll = getCqProvider().getCQ().poll(one, 1);
            conversation = new Conversation(qp, pd, isServerSide(), () -> {
                while (poll.execute().getPolls() == 0) {
                    Thread.sleep(1);
                }
                return one[0].clone();
            });
        }

        @Override
        public synchronized Conversation conversation() {
            return conversation;
        }
    }

    private static final class Active extends RdmaActiveEndpoint implements Talker {
        private final BlockingQueue<IbvWC> completions = new LinkedBlockingQueue<>();
        private Conversation conversation;

        Active(RdmaActiveEndpointGroup<Active> group, RdmaCmId id, boolean serverSide) throws IOException {
            super(group, id, serverSide);
        }

        @Override
        protected synchronized void init() throws IOException {
            conversation = new Conversation(qp, pd, isServerSide(), completions::take);
        }

        @Override
        public void dispatchCqEvent(IbvWC completion) {
            completions.add(completion.clone());
        }

        @Override
        public synchronized Conversation conversation() {
            return conversation;
        }
    }
}
