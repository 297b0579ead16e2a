package dev.verba.datatype;

/** The reduction whose result is simply one of its operands. */
record Selection(int unitBytes, boolean takesLeft) implements Reduction {
    @Override
    public boolean isCommutative() {
        return false;
    }

    @Override
    public void combine(long incoming, boolean incomingIsLeft, Cursor local, Cursor target, long bytes) {
        if (incomingIsLeft == takesLeft) {
            local.advance(bytes);
            target.unpack(incoming, bytes);
        } else {
            target.copyFrom(local, bytes);
        }
    }
}
