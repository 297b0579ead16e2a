package dev.verba.engine.file;

import dev.verba.engine.comm.Channel;
import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.file.Disk.Manner;
import dev.verba.engine.p2p.Messenger;
import dev.verba.engine.p2p.Receive;
import dev.verba.engine.progress.Composite;
import dev.verba.engine.progress.Failure;
import dev.verba.engine.progress.Operation;
import dev.verba.engine.progress.Receipt;
import org.jspecify.annotations.Nullable;

/**
 * One call on a file, as a chain of steps. A step starts some parts and names the next step, which runs when they have
 * completed. A failure is noted and the chain goes on, so that no other rank is left waiting; only a rank's death ends it, since the
 * others hear of that themselves. It starts only once.
 */
public abstract sealed class FileOperation extends Composite implements Receipt permits SoloOperation, JointOperation {
    static final int VIEW_TAG = 0;
    static final int DATA_TAG = 1;
    static final int POINTER_QUESTION_TAG = 2;
    static final int POINTER_ANSWER_TAG = 3;
    private static final int PAUSE_TAG = 4;

    final ParallelFile file;
    final Channel channel;

    @Nullable
    UserData data;

    @Nullable
    Mistake error;

    /** Whether a message has come with less than was due, which is how a rank that has failed keeps in step. */
    boolean starved;

    /** Whether the first piece of an independent access is with the disk, and has not been refused a lock. */
    boolean onFirstTry;

    /** Frees what its steps hold, should a death end them. */
    Runnable ifInterrupted = () -> {};

    private @Nullable Runnable nextStep;
    private @Nullable Failure interruption;
    private boolean interrupted;

    FileOperation(ParallelFile file) {
        super(file.channel.services().messenger().progress());
        this.file = file;
        this.channel = file.channel;
    }

    @Override
    public final int source() {
        return Messenger.ANY;
    }

    @Override
    public final int tag() {
        return Messenger.ANY;
    }

    /** {@return the bytes of the user's memory that were read or written} */
    @Override
    public final long receivedBytes() {
        return data == null || error != null ? 0 : data.movedBytes();
    }

    /** {@return whether it has gone as far as it can without waiting for a poll, a lock, a peer or its turn} */
    public final boolean hasSetOut() {
        return !onFirstTry;
    }

    /** Runs when the last step has. */
    abstract void end();

    final void then(Runnable step) {
        nextStep = step;
    }

    final void after(Operation part, Runnable step) {
        launch(part);
        then(step);
    }

    /** Runs the work unless this rank has already failed. */
    final void attempt(Runnable work) {
        if (error == null) {
            always(work);
        }
    }

    final void always(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | Error e) {
            note(mistakeOf(e));
        }
    }

    final void note(Mistake failure) {
        if (error == null) {
            error = failure;
            fail(new Failure(Failure.Kind.FILE, failure.text(), failure));
        }
    }

    /** Has the task run, once it can get its lock, unless this rank has already failed. */
    final void onDisk(Manner manner, Disk.Task task, Runnable next) {
        if (error == null) {
            alwaysOnDisk(manner, task, next);
        } else {
            then(next);
        }
    }

    final void alwaysOnDisk(Manner manner, Disk.Task task, Runnable next) {
        Disk.Job job = file.disk.new Job(task, manner);
        after(job, () -> {
            onFirstTry = false;
            file.publishCounts();
            boolean[] refused = {false};
            always(() -> refused[0] = !job.finish());
            if (!refused[0]) {
                next.run();
            } else if (manner == Manner.PATIENT) {
                afterPoll(() -> alwaysOnDisk(manner, task, next));
            } else {
                alwaysOnDisk(Manner.PATIENT, task, next);
            }
        });
    }

    /** Gives other operations and threads their turn first. */
    final void afterPoll(Runnable step) {
        // A message to oneself arrives in the next poll.
        launch(channel.receive(channel.rank(), PAUSE_TAG));
        after(channel.send(channel.rank(), PAUSE_TAG, 0), step);
    }

    /** Moves the data without other ranks. */
    final void moveAlone(UserData moved, Stretch stretch, boolean writing, Runnable next) {
        new IndependentAccess(this, moved, stretch, writing, next).run();
    }

    @Override
    protected final boolean startRound() {
        try {
            return (data != null && mustWaitFor(data.cursor)) || takeStep();
        } catch (RuntimeException | Error e) {
            // The chain is broken, so this call and the other ranks' could only wait for ever.
            file.channel.services().messenger().trouble().broken(e);
            throw e;
        }
    }

    /** Takes the place of the next step, and so of all the rest, once a rank that it needs has died. */
    void interrupt(Mistake death) {
        note(death);
    }

    private boolean takeStep() {
        Failure death = interruption;
        if (death != null && !interrupted) {
            interrupted = true;
            ifInterrupted.run();
            then(() -> interrupt(Mistake.of(death)));
        }
        Runnable step = nextStep;
        if (step != null) {
            nextStep = null;
            step.run();
            return true;
        }
        end();
        return false;
    }

    @Override
    protected final void collect(Operation part) {
        Failure failure = part.failure();
        if (failure != null && failure.isInterruption()) {
            interruption = failure;
        } else if (failure != null) {
            note(new Mistake(
                    failure.kind() == Failure.Kind.BUFFER_CLOSED ? ErrorClass.BUFFER : ErrorClass.IO, failure.text()));
        } else if (part instanceof Receive receive
                && receive.receivedBytes() < receive.data().length()) {
            starved = true;
        }
        part.recycle();
    }

    /** {@return what {@link Mistake#from} does, but with a file's remedy for a lack of memory} */
    public static Mistake mistakeOf(Throwable thrown) {
        String remedy = ". Give the rank more memory, or lower cb_buffer_size.";
        return thrown instanceof OutOfMemoryError
                ? new Mistake(ErrorClass.NO_MEM, "The call met " + thrown + remedy, thrown)
                : Mistake.from(thrown);
    }
}
