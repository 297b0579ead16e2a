package dev.verba.engine.onesided;

import dev.verba.datatype.Type;
import dev.verba.datatype.WireForm;
import dev.verba.engine.comm.Channel;
import dev.verba.engine.comm.RankServices;
import dev.verba.engine.diagnostics.Counter;
import dev.verba.engine.memory.Slab;
import dev.verba.engine.p2p.Receive;
import dev.verba.engine.p2p.Send;
import org.jspecify.annotations.Nullable;

/** Carries accesses as requests to each target's {@link Server}, except those that the card can do alone. */
final class MessageCarrier implements Carrier {

    private final RankServices services;
    private final Channel channel;
    private final Server server;
    private final @Nullable RdmaAccess card;
    private final Counter requests;

    // Programs use one type many times over.
    private @Nullable Type recentType;
    private byte @Nullable [] recentForm;

    MessageCarrier(RankServices services, Channel channel, Server server, @Nullable RdmaAccess card) {
        this.services = services;
        this.channel = channel;
        this.server = server;
        this.card = card;
        this.requests = services.diagnostics().counter("osc_message_accesses");
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public void prepare(Access access) {
        if (!access.contiguous) {
            if (access.type != recentType) {
                recentForm = WireForm.encode(access.type);
                recentType = access.type;
            }
            access.form = recentForm;
        }
    }

    @Override
    public void carry(Access access) {
        if (card != null && card.tryCarry(access)) {
            return;
        }

        // Nothing from here on waits, so no other thread's messages come between these.
        boolean inline = access.hasOperands() && access.bytes <= Header.MAX_INLINE_BYTES;
        boolean sequel = access.hasOperands() && !inline;
        Target target = access.target();
        boolean confirm = inline && !access.watched && !access.kind.fetches() && target.expectsFlush();
        Send header = newHeader(access, inline, confirm);
        if (!access.checkBuffers()) {
            header.recycle();
            return;
        }
        if (access.kind.movesData()) {
            requests.increment();
            target.requestsSinceFlush++;
        }
        // A target serves in order, so a reply vouches for all before it. Long operands are taken after the reply.
        target.unconfirmed = !expectReply(access, confirm) || sequel;
        access.launch(header);
        if (access.form != null) {
            Send form = channel.send(target.rank, WindowProtocol.SEQUEL, 0);
            form.data().open(access.form, access.form.length, Channel.BYTES, false);
            access.launch(form);
        }
        if (sequel) {
            Send operands = channel.send(target.rank, WindowProtocol.SEQUEL, 0);
            operands.data().openRange(access.origin, 0, access.bytes);
            access.launch(operands);
        }
    }

    /** {@return whether there will be one} */
    private boolean expectReply(Access access, boolean confirm) {
        RequestKind kind = access.kind;
        if (!confirm
                && (kind == RequestKind.PUT || kind == RequestKind.ACCUMULATE || kind == RequestKind.ABANDON_LOCK)) {
            return false;
        }
        boolean locking = kind == RequestKind.LOCK_SHARED || kind == RequestKind.LOCK_EXCLUSIVE;
        Receive reply = channel.receive(access.target().rank, locking ? WindowProtocol.GRANT : WindowProtocol.REPLY);
        if (kind.fetches()) {
            reply.data().openRange(access.result, 0, access.targetBytes);
        } else if (!locking) {
            access.takeAnswer(reply);
        }
        access.launch(reply);
        return true;
    }

    private Send newHeader(Access access, boolean inline, boolean confirm) {
        int operandBytes = inline ? (int) access.bytes : 0;
        int compareBytes = (int) access.compare.length();
        int bytes = Header.BYTES + operandBytes + compareBytes;
        Slab slab = services.takeScratch(bytes);
        access.slab = slab;
        Header.write(slab.address(), access, access.form == null ? 0 : access.form.length, confirm);
        access.origin.pack(slab.address() + Header.BYTES, operandBytes);
        access.compare.pack(slab.address() + Header.BYTES + operandBytes, compareBytes);
        Send header = channel.send(access.target().rank, WindowProtocol.REQUEST, 0);
        header.data().openNative(slab.address(), bytes);
        return header;
    }

    @Override
    public void abandonTheDead() {
        if (card != null) {
            card.abandonTheDead();
        }
    }

    @Override
    public void close() {
        server.stop();
        if (card != null) {
            card.close();
        }
    }
}
