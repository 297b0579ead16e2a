package dev.verba.engine.onesided;

import dev.verba.engine.comm.Channel;
import dev.verba.engine.comm.RankServices;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.progress.Failure;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An origin's accesses to one window: it bounds them, hands them to the carrier, and waits for them. */
final class OriginAccesses {
    /** Further accesses wait until half of these have completed. */
    private static final int MAX_UNDER_WAY = 512;

    final Channel channel;

    private final RankServices services;
    private final Carrier carrier;
    private final @Nullable Target[] byRank;
    private final List<Target> contacted = new ArrayList<>();
    private final ArrayDeque<Access> spares = new ArrayDeque<>();
    private int underWay;

    /** Null while all the window's ranks live. */
    @Nullable
    Failure death;

    OriginAccesses(RankServices services, Channel channel, Carrier carrier) {
        this.services = services;
        this.channel = channel;
        this.carrier = carrier;
        this.byRank = new Target[channel.size()];
    }

    Target target(int rank) {
        Target target = byRank[rank];
        if (target == null) {
            target = new Target(rank, channel.members().group().peer(rank));
            byRank[rank] = target;
            contacted.add(target);
        }
        return target;
    }

    /** {@return the targets so far} Other threads may add to it during a wait, so walk it by index. */
    List<Target> contacted() {
        return contacted;
    }

    /** For the end of a wait, which a death may have cut short. */
    void requireAllAlive() {
        if (death != null) {
            throw Mistake.of(death);
        }
    }

    Access newAccess() {
        Access spare = spares.pollLast();
        return spare != null ? spare : new Access(services.messenger(), this);
    }

    void keep(Access access) {
        if (spares.size() < MAX_UNDER_WAY) {
            spares.addLast(access);
        }
    }

    void awaitRoom() {
        if (underWay >= MAX_UNDER_WAY) {
            services.progress().await(() -> underWay <= MAX_UNDER_WAY / 2);
        }
    }

    void carry(Access access) {
        underWay++;
        access.target().add(access);
        carrier.carry(access);
    }

    void retire(Access access) {
        underWay--;
        access.target().remove(access);
    }

    /** Starts a request that moves no data. */
    void tell(Target target, RequestKind kind) {
        control(kind, false).startOn(target);
    }

    /** Makes a request that moves no data, and waits for it alone. */
    void ask(Target target, RequestKind kind) {
        Access access = control(kind, true);
        access.startOn(target);
        services.progress().await(access);
        access.recycle();
    }

    private Access control(RequestKind kind, boolean watched) {
        Access access = newAccess();
        access.kind = kind;
        access.watched = watched;
        return access;
    }

    /** Asks the target to vouch for all that it has been sent. */
    void beginFlush(Target target) {
        target.noteFlush();
        if (target.unconfirmed) {
            tell(target, RequestKind.FLUSH);
        }
        if (target.writtenDirectly) {
            tell(target, RequestKind.FLUSH_DIRECT);
        }
    }

    void endFlush(Target target) {
        awaitLocally(target);
        if (target.hasRefusal) {
            target.hasRefusal = false;
            ask(target, RequestKind.FLUSH);
        }
    }

    void awaitLocally(Target target) {
        target.awaitIssued(services.progress());
    }

    void flushAll() {
        int known = contacted.size();
        for (int i = 0; i < known; i++) {
            beginFlush(contacted.get(i));
        }
        for (int i = 0; i < known; i++) {
            endFlush(contacted.get(i));
        }
    }

    /** Throws what has gone wrong with accesses to the target since it was last asked. */
    static void throwError(Target target) {
        Mistake error = target.error;
        if (error != null) {
            target.error = null;
            throw error;
        }
    }

    /** Throws the first target's error, and forgets those of the others. */
    void throwAnyError() {
        Mistake first = null;
        for (int i = 0; i < contacted.size(); i++) {
            Target target = contacted.get(i);
            first = first != null ? first : target.error;
            target.error = null;
        }
        if (first != null) {
            throw first;
        }
    }
}
