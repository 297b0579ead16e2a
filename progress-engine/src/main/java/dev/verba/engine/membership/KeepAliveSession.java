package dev.verba.engine.membership;

import dev.verba.engine.os.Uninterruptibly;
import dev.verba.engine.transport.connect.PortConnection;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * What binds this rank to one rank of another job: a socket beside their link, on which each says when it no longer needs
 * the other, and whose end tells of the other's. The link lasts as long as both live, so they can meet again. Safe for any
 * thread.
 *
 * <p>At each disconnect both ends say {@code KEEP} or {@code PART}, and they have parted if both said {@code PART}. An end
 * says {@code LEAVE} at Finalize, or in answer to it once it has no communicator with the other.
 */
public final class KeepAliveSession {
    private static final byte KEEP = 1;
    private static final byte PART = 2;
    private static final byte LEAVE = 3;

    private @Nullable PortConnection line;
    private int holds;
    private byte lastSaid = KEEP;
    private byte lastHeard = KEEP;
    private long votesSaid;
    private long votesHeard;
    private boolean gone;

    public KeepAliveSession() {}

    /** Listens until the other end has gone. {@return whether that was in order} */
    boolean watch(PortConnection opened) {
        try (opened) {
            attach(opened);
            opened.waitWithoutLimit();
            while (true) {
                hear(opened.receive()[0]);
            }
        } catch (IOException _) {
            return end();
        }
    }

    private synchronized void attach(PortConnection opened) {
        line = opened;
        if (gone) {
            opened.close();
        }
    }

    private synchronized void hear(byte word) {
        lastHeard = word;
        votesHeard++;
        answerLeave();
    }

    private synchronized boolean end() {
        boolean inOrder = isLoose();
        gone = true;
        return inOrder;
    }

    public synchronized boolean isWatched() {
        return line != null;
    }

    public synchronized boolean isGone() {
        return gone;
    }

    synchronized boolean hasHeardLeave() {
        return lastHeard == LEAVE;
    }

    public synchronized boolean isHeld() {
        return holds > 0;
    }

    /** One more communicator has both ends. */
    public synchronized void hold() {
        holds++;
        if (lastSaid == PART) {
            lastSaid = KEEP;
        }
        // The other end is in the new communicator too, unless it has already disconnected that one.
        if (lastHeard == PART && votesHeard == votesSaid) {
            lastHeard = KEEP;
        }
    }

    public synchronized void release() {
        holds--;
        answerLeave();
    }

    private void answerLeave() {
        if (lastHeard == LEAVE && holds == 0) {
            leave();
        }
    }

    /** Says, in a disconnect, whether this end still needs the other. */
    public synchronized void vote() {
        votesSaid++;
        say(holds == 0 ? PART : KEEP);
    }

    /** {@return whether the other end has come as far as this end's last vote} */
    public synchronized boolean isAnswered() {
        return lastHeard == LEAVE || votesHeard >= votesSaid || gone;
    }

    public synchronized void leave() {
        say(LEAVE);
    }

    /** {@return whether neither end needs the other, so that either may exit} */
    public synchronized boolean isLoose() {
        return lastSaid != KEEP && (lastHeard == LEAVE || (lastHeard == PART && votesHeard >= votesSaid));
    }

    /** {@return whether this end has let the other go, which may then close the link before its own word arrives} */
    public synchronized boolean hasLetGo() {
        return lastSaid != KEEP;
    }

    private void say(byte word) {
        if (lastSaid == LEAVE || line == null) {
            return;
        }
        lastSaid = word;
        PortConnection open = line;
        try {
            Uninterruptibly.run(() -> open.send(new byte[] {word}));
        } catch (IOException _) {
            // The watch sees the same end, and judges it.
        }
    }

    synchronized void close() {
        gone = true;
        if (line != null) {
            line.close();
        }
    }
}
