package dev.verba.transport.shm;

/**
 * Finds out whether a lane's writer needs {@link Wiping}, from how long it takes to fill long frames. The processor's string
 * copy does not, but only contiguous data is copied so, and only by some versions of the C library. The reader wipes by default,
 * and now and then leaves it for as long as the writer is not much slower.
 */
final class WipeTrial {
    /** Shorter frames are not worth two readings of the clock. */
    static final int MIN_FRAME_BYTES = 8 << 10;

    static final int LAPS_A_PHASE = 256;

    /** The time with wiping is the least of so many laps, since any may be interrupted. */
    private static final int MEASURED_LAPS = 3;

    /** Wiping costs the reader about a fifth more. */
    private static final float TOLERATED_SLOWDOWN = 1.4f;

    /** One slow lap may have lost its core. */
    private static final int SLOW_LAPS_TO_END = 2;

    private boolean wanted = true;

    /** The lap after a change fills memory that was read before it. */
    private boolean settling;

    private int lapsLeft = LAPS_A_PHASE;
    private int slowLaps;
    private float wipedNanosPerByte = Float.MAX_VALUE;
    private long lapBytes;
    private long lapNanos;

    /** Takes the time of one frame. {@return whether the reader is to wipe} */
    boolean filled(int bytes, long nanos) {
        lapBytes += bytes;
        lapNanos += nanos;
        if (lapBytes >= Queue.POOL_BYTES) {
            endLap((float) lapNanos / lapBytes);
            lapBytes = 0;
            lapNanos = 0;
        }
        return wanted;
    }

    private void endLap(float nanosPerByte) {
        if (settling) {
            settling = false;
        } else if (wanted) {
            wipedNanosPerByte = lapsLeft >= MEASURED_LAPS ? nanosPerByte : Math.min(wipedNanosPerByte, nanosPerByte);
            if (--lapsLeft == 0) {
                change(LAPS_A_PHASE);
            }
        } else {
            slowLaps = nanosPerByte > TOLERATED_SLOWDOWN * wipedNanosPerByte ? slowLaps + 1 : 0;
            if (slowLaps == SLOW_LAPS_TO_END) {
                change(LAPS_A_PHASE);
            } else if (--lapsLeft == 0) {
                change(MEASURED_LAPS); // The data may be of another kind by now.
            }
        }
    }

    private void change(int laps) {
        wanted = !wanted;
        settling = true;
        slowLaps = 0;
        lapsLeft = laps;
    }
}
