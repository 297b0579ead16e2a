package dev.verba.engine.collective;

import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Step;
import dev.verba.engine.p2p.Loans;
import dev.verba.engine.p2p.WholeBuffer;

/** Has each of a long call's off-heap buffers registered once, and not for each message. */
final class WholeBuffers {
    /** A shorter buffer has room for only one message that a card would take directly. */
    private static final long LEAST_BYTES = 128 << 10;

    private final Loans loans;
    private final WholeBuffer input = new WholeBuffer();
    private final WholeBuffer output = new WholeBuffer();
    private boolean declared;

    WholeBuffers(Loans loans) {
        this.loans = loans;
    }

    void begin(CallData data, Step[] steps) {
        if (data.output.bytes() >= LEAST_BYTES) {
            declare(data.output, output, receivesInto(Blocks.Area.OUTPUT, steps));
        }
        if (data.input.bytes() >= LEAST_BYTES) {
            declare(data.input, input, receivesInto(Blocks.Area.INPUT, steps));
        }
    }

    private void declare(Operand operand, WholeBuffer range, boolean receivesAny) {
        if (operand.describeTo(range, receivesAny)) {
            loans.declare(range);
            declared = true;
        }
    }

    private static boolean receivesInto(Blocks.Area area, Step[] steps) {
        for (Step step : steps) {
            if (step instanceof Step.Receive receive && receive.into().area() == area) {
                return true;
            }
        }
        return false;
    }

    void end() {
        if (declared) {
            declared = false;
            loans.withdraw(input);
            loans.withdraw(output);
        }
    }
}
