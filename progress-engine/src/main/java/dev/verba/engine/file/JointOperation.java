package dev.verba.engine.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.progress.Departures;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A collective call. It begins and ends with an agreement, after which either all ranks go on or all have failed. So
 * nothing happens to the file unless every rank's arguments were good.
 */
final class JointOperation extends FileOperation {
    private static final long NOBODY = Long.MAX_VALUE;

    /** Ranks that are in different ones have lost step. */
    enum Call {
        OPEN("access mode"),
        CLOSE(""),
        SET_SIZE("size"),
        PREALLOCATE("size"),
        SET_INFO(""),
        SET_VIEW("data representation"),
        SET_ATOMICITY("flag"),
        SYNC(""),
        SEEK_SHARED("offset or whence"),
        READ_ORDERED(""),
        WRITE_ORDERED(""),
        READ_ALL(""),
        WRITE_ALL("");

        final String sameArgument;

        Call(String sameArgument) {
            this.sameArgument = sameArgument;
        }
    }

    /** Runs if the call fails before all ranks have accepted their arguments. */
    Runnable ifRefused = () -> {};

    private final Call call;
    private boolean accepted;

    /**
     * @param same what must be equal on all ranks
     * @param refusal what is wrong with this rank's arguments
     */
    JointOperation(ParallelFile file, Call call, long same, @Nullable Mistake refusal, Consumer<JointOperation> body) {
        super(file);
        this.call = call;
        then(() -> {
            if (refusal != null) {
                note(refusal);
            }
            file.traffic.hasTurn = this;
            if (call != Call.READ_ALL && call != Call.WRITE_ALL) {
                file.traffic.awaitSolos(this);
            }
            then(() -> meet(same, () -> body.accept(this)));
        });
    }

    @Override
    public void start() {
        begin();
        file.traffic.awaitTurn(this);
        run();
    }

    /** One that waits for its turn has no more hope than the one that has it. */
    @Override
    public boolean isHopeless(Departures departures) {
        JointOperation first = file.traffic.hasTurn;
        if (first == null || equals(first)) {
            return super.isHopeless(departures);
        }
        return !isMet() && first.isHopeless(departures);
    }

    private void meet(long same, Runnable next) {
        long[] bounds = {call.ordinal(), ~call.ordinal(), same, ~same};
        agree(bounds, () -> {
            if (bounds[0] != ~bounds[1]) {
                note(new Mistake(
                        ErrorClass.NOT_SAME,
                        "The ranks are in different collective calls on \"" + file.path + "\": "
                                + Call.values()[(int) bounds[0]] + " and " + Call.values()[(int) ~bounds[1]]
                                + ". Make the same calls, in the same order, on every rank."));
            } else if (bounds[2] != ~bounds[3]) {
                note(new Mistake(
                        ErrorClass.NOT_SAME,
                        "The " + call.sameArgument + " for \"" + file.path
                                + "\" differs between ranks. Pass the same on every rank."));
            } else {
                accepted = true;
                next.run();
            }
        });
    }

    /** Goes on if no rank has failed. Otherwise the call ends, and has failed on all. */
    void agree(Runnable next) {
        agree(new long[0], next);
    }

    /** Ends the call alike on all ranks. */
    void conclude() {
        agree(() -> {});
    }

    /** Like {@link #agree(Runnable)}, and leaves the least of all ranks' values in each place. */
    void agree(long[] values, Runnable next) {
        long[] numbers = Arrays.copyOf(values, values.length + 1);
        numbers[values.length] = error == null ? NOBODY : channel.rank();
        after(channel.least(numbers), () -> {
            if (numbers[values.length] == NOBODY) {
                System.arraycopy(numbers, 0, values, 0, values.length);
                next.run();
            } else {
                hearFrom((int) numbers[values.length]);
            }
        });
    }

    /** Like {@link #agree(Runnable)}, and leaves rank 0's values everywhere. */
    void follow(long[] values, Runnable next) {
        if (channel.rank() != 0) {
            Arrays.fill(values, Long.MAX_VALUE);
        }
        agree(values, next);
    }

    private void hearFrom(int culprit) {
        Mistake own = error;
        byte[] ownText = own == null ? new byte[0] : own.text().getBytes(UTF_8);
        long[] heading = {own == null ? 0 : own.errorClass, ownText.length};
        after(channel.broadcast(heading, culprit), () -> {
            byte[] text = Arrays.copyOf(ownText, (int) heading[1]);
            after(channel.broadcast(text, culprit), () -> {
                note(new Mistake(
                        (int) heading[0],
                        "The call failed on rank " + culprit + " of the file's group. " + new String(text, UTF_8)));
                if (call == Call.OPEN) {
                    file.release(this, () -> {});
                }
            });
        });
    }

    @Override
    void end() {
        if (!accepted) {
            ifRefused.run();
        }
        if (file.isClosed()) {
            file.disk.close();
        }
        file.traffic.jointEnded();
    }

    /** A file that has lost a rank can still be closed, by each survivor alone. */
    @Override
    void interrupt(Mistake death) {
        if (call != Call.CLOSE) {
            note(death);
        } else if (error == null) {
            forgive();
        }
        if (call == Call.OPEN || call == Call.CLOSE) {
            file.closeAlone(this);
        }
    }
}
