package dev.verba.engine.onesided;

import dev.verba.engine.comm.Channel;
import dev.verba.engine.comm.RankServices;
import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.progress.Condition;
import java.lang.invoke.VarHandle;
import java.util.List;

/**
 * When this rank may access which targets, and the calls that change it. A call that closes an epoch does all its work
 * before it throws what an access has run into, so that no other rank is left waiting.
 */
public final class Epochs {
    /** A poll takes longer than an access to shared memory, and is needed only by a program that loops on these. */
    private static final int SYNCS_A_POLL = 64;

    private final RankServices services;
    private final Channel channel;
    private final OriginAccesses traffic;
    private final Exposure exposure;
    private final GroupEpochs groups;

    /** Whether the program can load from other ranks' parts, so that a lock cannot wait for the first access. */
    private final boolean loadsFromOthers;

    private final Runnable atFinalize = this::abandonLocks;
    private int singleLocks;
    private int syncs;

    /** Whether an access may have stored to shared memory since the last fence. */
    boolean stored;

    private Target.Lock lockOnAll = Target.Lock.NONE;

    Epochs(RankServices services, Channel channel, OriginAccesses traffic, Exposure exposure, boolean loadsFromOthers) {
        this.services = services;
        this.channel = channel;
        this.traffic = traffic;
        this.exposure = exposure;
        this.loadsFromOthers = loadsFromOthers;
        this.groups = new GroupEpochs(services.progress(), traffic, exposure);
        services.messenger().departures().beforeLeaving(atFinalize);
    }

    public GroupEpochs groups() {
        return groups;
    }

    /** Waits until the target may be accessed. {@return by what right} */
    Permit admit(Target target) {
        requireEpoch(target);
        if (isPassive()) {
            if (target.lock == Target.Lock.NONE) {
                acquire(target, lockOnAll);
            } else if (!target.granted) {
                traffic.awaitLocally(target);
            }
            return target.lock == Target.Lock.UNCHECKED ? Permit.UNCHECKED : Permit.LOCK;
        }
        if (target.post != null) {
            services.progress().await(target.post);
            traffic.requireAllAlive();
            return Permit.POST;
        }
        return Permit.FENCE;
    }

    /** {@return true only if {@link #admit} would return at once} */
    boolean isOpen(Target target) {
        return isPassive() ? target.granted : exposure.fenced && !groups.isStarted();
    }

    private void requireEpoch(Target target) {
        if (isPassive()) {
            if (target.lock == Target.Lock.NONE && lockOnAll == Target.Lock.NONE) {
                throw notLocked(target);
            }
        } else if (groups.isStarted()) {
            if (target.post == null) {
                throw new Mistake(
                        ErrorClass.RMA_SYNC,
                        "Rank " + target.rank + " is not in the group of the open start. Put it there.");
            }
        } else if (!exposure.fenced) {
            throw new Mistake(
                    ErrorClass.RMA_SYNC,
                    "No epoch is open for rank " + target.rank + ". Call fence, start, lock or lockAll first.");
        }
    }

    private static Mistake notLocked(Target target) {
        return new Mistake(ErrorClass.RMA_SYNC, "This rank has not locked rank " + target.rank + ". Call lock first.");
    }

    private boolean isPassive() {
        return singleLocks > 0 || lockOnAll != Target.Lock.NONE;
    }

    private void requireNoAccessEpoch() {
        if (isPassive()) {
            throw new Mistake(
                    ErrorClass.RMA_SYNC,
                    "This rank still holds a lock on the window. Call " + (singleLocks > 0 ? "unlock" : "unlockAll")
                            + " first.");
        }
        if (groups.isStarted()) {
            groups.requireClosed();
        }
    }

    /**
     * Completes every rank's accesses.
     *
     * @param last whether the program has promised that no access follows
     */
    public void fence(boolean last) {
        requireNoAccessEpoch();
        groups.requireClosed();
        traffic.flushAll();
        // A rank that leaves the barrier first may access one that is still in it.
        exposure.fenced |= !last;
        barrier();
        exposure.fenced = !last;
        traffic.throwAnyError();
    }

    private void barrier() {
        VarHandle.fullFence();
        channel.run(channel.barrier());
        VarHandle.fullFence();
    }

    public void start(int[] ranks) {
        requireNoAccessEpoch();
        groups.start(ranks);
    }

    /**
     * Waits for a rank's lock.
     *
     * @param unchecked whether the program has promised that no other rank wants a conflicting lock
     */
    public void lock(int rank, boolean exclusive, boolean unchecked) {
        Target target = traffic.target(rank);
        if (singleLocks == 0) {
            requireNoAccessEpoch();
        } else if (target.lock != Target.Lock.NONE) {
            throw new Mistake(
                    ErrorClass.RMA_SYNC, "This rank has already locked rank " + rank + ". Call unlock first.");
        }
        singleLocks++;
        acquire(target, unchecked ? Target.Lock.UNCHECKED : exclusive ? Target.Lock.EXCLUSIVE : Target.Lock.SHARED);
    }

    /** Takes only the locks that guard what the program can load. Each other is taken at the first access. */
    public void lockAll(boolean unchecked) {
        requireNoAccessEpoch();
        lockOnAll = unchecked ? Target.Lock.UNCHECKED : Target.Lock.SHARED;
        if (loadsFromOthers) {
            for (int rank = 0; rank < channel.size(); rank++) {
                admit(traffic.target(rank));
            }
        } else {
            admit(traffic.target(channel.rank()));
        }
    }

    private void acquire(Target target, Target.Lock lock) {
        target.lock = lock;
        if (lock != Target.Lock.UNCHECKED) {
            traffic.tell(target, lock == Target.Lock.EXCLUSIVE ? RequestKind.LOCK_EXCLUSIVE : RequestKind.LOCK_SHARED);
            if (target.hasAccesses()) {
                awaitGrant(target);
            }
            traffic.requireAllAlive();
        }
        target.granted = true;
        VarHandle.fullFence();
    }

    private void awaitGrant(Target target) {
        services.progress()
                .await(Condition.of(
                        target.issuedSoFar(),
                        departures -> departures.supposesAllLeft()
                                || WindowProtocol.isLockAbandoned(traffic.channel, target.rank, departures)));
    }

    /** This rank has reached Finalize without freeing the window, so whoever wants one of its locks would wait for ever. */
    private void abandonLocks() {
        for (Target target : traffic.contacted()) {
            if (target.granted && target.lock != Target.Lock.UNCHECKED) {
                traffic.tell(target, RequestKind.ABANDON_LOCK);
            }
        }
    }

    public void unlock(int rank) {
        Target target = traffic.target(rank);
        if (lockOnAll != Target.Lock.NONE) {
            throw new Mistake(ErrorClass.RMA_SYNC, "This rank has locked every rank with lockAll. Call unlockAll.");
        }
        if (!target.granted) {
            throw notLocked(target);
        }
        beginRelease(target);
        traffic.endFlush(target);
        singleLocks--;
        services.poll();
        OriginAccesses.throwError(target);
    }

    public void unlockAll() {
        if (lockOnAll == Target.Lock.NONE) {
            throw new Mistake(
                    ErrorClass.RMA_SYNC, "This rank has not called lockAll. Unlock single ranks with unlock.");
        }
        releaseAll();
        traffic.throwAnyError();
    }

    private void releaseAll() {
        List<Target> targets = traffic.contacted();
        for (int i = 0; i < targets.size(); i++) {
            if (targets.get(i).granted) {
                beginRelease(targets.get(i));
            }
        }
        traffic.flushAll();
        lockOnAll = Target.Lock.NONE;
        singleLocks = 0;
    }

    private void beginRelease(Target target) {
        target.granted = false;
        VarHandle.fullFence();
        if (target.lock == Target.Lock.UNCHECKED) {
            traffic.beginFlush(target);
        } else {
            if (target.offer == Target.Offer.KEY) {
                // A message is known to come after the card's work only once that has completed.
                traffic.awaitLocally(target);
                target.writtenDirectly = false;
            }
            traffic.tell(target, RequestKind.UNLOCK);
        }
        target.lock = Target.Lock.NONE;
    }

    /**
     * Completes the accesses to a rank.
     *
     * @param remotely whether the target must have the data, and not just this rank's buffers be free
     */
    public void flush(int rank, boolean remotely) {
        Target target = traffic.target(rank);
        requireEpoch(target);
        if (remotely) {
            traffic.beginFlush(target);
            traffic.endFlush(target);
        } else {
            target.noteLocalFlush();
            traffic.awaitLocally(target);
        }
        if (stored || loadsFromOthers) {
            sync();
        } else {
            VarHandle.acquireFence();
            pollNowAndThen();
        }
        OriginAccesses.throwError(target);
    }

    public void flushAll(boolean remotely) {
        if (!isPassive() && !groups.isStarted() && !exposure.fenced) {
            throw new Mistake(ErrorClass.RMA_SYNC, "No epoch is open on this window. Call lock or lockAll first.");
        }
        if (remotely) {
            traffic.flushAll();
        } else {
            for (int i = 0; i < traffic.contacted().size(); i++) {
                traffic.contacted().get(i).noteLocalFlush();
                traffic.awaitLocally(traffic.contacted().get(i));
            }
        }
        sync();
        traffic.throwAnyError();
    }

    /** Orders this thread's loads and stores against the accesses of others. */
    public void sync() {
        VarHandle.fullFence();
        stored = false;
        pollNowAndThen();
    }

    private void pollNowAndThen() {
        if (++syncs % SYNCS_A_POLL == 0) {
            services.poll();
        }
    }

    /** Completes this rank's accesses. Locks that the program has left are released. */
    void close() {
        services.messenger().departures().withdraw(atFinalize);
        releaseAll();
        VarHandle.fullFence();
    }
}
